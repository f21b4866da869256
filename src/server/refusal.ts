import type { FastifyError, FastifyReply } from "fastify";
import type { Logger } from "pino";
import Negotiator from "negotiator";
import { RepriseError, type ErrorCode } from "../runtime/reprise-error.js";
import { SERVER_FAULT } from "./format-error.js";
import type { Limits } from "./limits/limits.js";
import { logFailure } from "./log.js";

const STATUSES: Partial<Record<ErrorCode, number>> = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  RATE_LIMITED: 429,
  OVERLOADED: 503,
  STORE_UNAVAILABLE: 503,
  DISK_FULL: 503,
  STORE_DENIED: 503,
  STORE_TOO_NEW: 503,
};

/** The HTTP status of a request that is refused whole. */
export function statusOf(code: ErrorCode): number {
  return STATUSES[code] ?? 400;
}

/** Sets a status, with the headers that go with it. */
export function withStatus(reply: FastifyReply, status: number): FastifyReply {
  if (status === 429 || status === 503) reply.header("retry-after", 1);
  if (status === 401) reply.header("www-authenticate", "Bearer");
  return reply.code(status);
}

/** In Apollo Server's order, so that a refusal has the type that an answer would have had. */
const MEDIA_TYPES = ["application/json; charset=utf-8", "application/graphql-response+json; charset=utf-8"];

export interface HttpRefusal {
  status: number;
  code: string;
  message: string;
}

/** With a status other than 2xx, a client may trust a body to be GraphQL's only under GraphQL's own media type. */
export function sendRefusal(reply: FastifyReply, { status, code, message }: HttpRefusal): FastifyReply {
  return withStatus(reply, status)
    .type(new Negotiator(reply.request).mediaType(MEDIA_TYPES) ?? MEDIA_TYPES[0])
    .send({ errors: [{ message, extensions: { code } }] });
}

/** An error from before GraphQL, as a status and the error that a GraphQL client expects. */
export function refusalOf(error: FastifyError, limits: Limits, log: Logger): HttpRefusal {
  const { statusCode: status = 500, message } = error;
  if (error instanceof RepriseError) return { status: statusOf(error.code), code: error.code, message };
  if (status === 413)
    return {
      status,
      code: "LIMIT_EXCEEDED",
      message: `The body is over the limit of ${limits.bodyMegabytes} MB.`,
    };
  if (status < 500) return { status, code: "BAD_REQUEST", message };
  logFailure(log, error);
  return { status: 500, ...SERVER_FAULT };
}
