import fastifyCors from "@fastify/cors";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { badInput, RepriseError } from "../../runtime/reprise-error.js";

/** Lets pages from these origins, and no others, call the API from a browser. */
export async function allowOrigins(app: FastifyInstance, origins: string[]): Promise<void> {
  const wrong = origins.find((origin) => URL.parse(origin)?.origin !== origin);
  if (wrong !== undefined)
    throw badInput("--origin", wrong, "a scheme and a host, such as https://app.example.com");
  if (origins.length === 0) return;
  await app.register(fastifyCors, {
    origin: origins,
    methods: ["GET", "POST"],
    exposedHeaders: ["etag", "retry-after"],
    maxAge: 600,
  });
}

/** Another site's page cannot read an answer, but it could time one, or make the server work. Browsers say who is asking. */
export function checkOrigin({ headers }: FastifyRequest, origins: string[]): void {
  const site = headers["sec-fetch-site"] ?? "none";
  if (site === "none" || site === "same-origin" || origins.includes(headers.origin ?? "")) return;
  throw new RepriseError(
    "FORBIDDEN",
    "Pages from this origin may not call the API. List it with `reprise serve --origin`.",
  );
}
