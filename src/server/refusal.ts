import type { FastifyError, FastifyReply } from "fastify";
import type { Logger } from "pino";
import { unwrapResolverError } from "@apollo/server/errors";
import { GraphQLError, type GraphQLFormattedError } from "graphql";
import Negotiator from "negotiator";
import { RepriseError, type ErrorCode } from "../runtime/reprise-error.js";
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

interface HttpRefusal {
  status: number;
  code: string;
  message: string;
}

/** The media type matters: some clients read the errors of a 4xx or 5xx response only under GraphQL's own. */
export function sendRefusal(reply: FastifyReply, { status, code, message }: HttpRefusal): FastifyReply {
  return withStatus(reply, status)
    .type(new Negotiator(reply.request).mediaType(MEDIA_TYPES) ?? MEDIA_TYPES[0])
    .send({ errors: [{ message, extensions: { code } }] });
}

/** Turns an error that arose before GraphQL ran into a status and the error that a GraphQL client expects. */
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

const SERVER_FAULT = { code: "INTERNAL_SERVER_ERROR", message: "Something went wrong on the server." };

/** A client sees what is wrong with its request, under a stable code, and never SQL or a stack. */
export function formatError(
  formatted: GraphQLFormattedError,
  error: unknown,
  log: Logger,
): GraphQLFormattedError {
  const cause = unwrapResolverError(error);
  if (cause instanceof RepriseError)
    return { ...formatted, message: cause.message, extensions: { code: cause.code } };
  if (cause instanceof GraphQLError && formatted.path === undefined) return formatted;
  // graphql-js finds a null variable in a required argument only when it reaches the field.
  if (cause instanceof GraphQLError && cause.message.startsWith("Argument "))
    return { ...formatted, extensions: { code: "BAD_USER_INPUT" } };
  logFailure(log, cause);
  return { ...formatted, message: SERVER_FAULT.message, extensions: { code: SERVER_FAULT.code } };
}
