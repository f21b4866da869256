import type { FastifyInstance } from "fastify";
import { RepriseError } from "../runtime/reprise-error.js";
import { parseExactly } from "../runtime/text/exact-json.js";

declare module "fastify" {
  interface FastifyRequest {
    /** The text of a JSON body. */
    rawBody?: string;
  }
}

const UTF8 = new TextDecoder("utf-8", { fatal: true });

/** Takes JSON and nothing else. Fastify's own parser would replace bytes that are not UTF-8, and so change an id. */
export function acceptJsonOnly(app: FastifyInstance): void {
  app.decorateRequest("rawBody");
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("application/json", { parseAs: "buffer" }, (request, bytes: Buffer, done) => {
    try {
      request.rawBody = UTF8.decode(bytes);
      done(null, parseExactly(request.rawBody));
    } catch (cause) {
      done(
        new RepriseError("BAD_USER_INPUT", `The body is not JSON in UTF-8: ${(cause as Error).message}`, {
          cause,
        }),
      );
    }
  });
}
