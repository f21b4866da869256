import { join } from "node:path";
import type { FastifyInstance } from "fastify";
import fastifyStatic from "@fastify/static";
import { PACKAGE_ROOT } from "../runtime/package-root.js";

/** A page can load and call nothing but this server. Plot and GraphiQL write style elements. */
const HEADERS = {
  "content-security-policy": [
    "default-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; "),
  "cross-origin-opener-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

/** Serves the dashboard at `/` and GraphiQL at `/graphiql`. They hold no data, so they need no key. */
export async function pages(app: FastifyInstance): Promise<void> {
  app.addHook("onRequest", (_, reply, done) => {
    reply.headers(HEADERS);
    done();
  });
  await app.register(fastifyStatic, { root: join(PACKAGE_ROOT, "dist/web"), preCompressed: true });
  app.get("/graphiql", (_, reply) => reply.sendFile("graphiql.html"));
}
