import { unwrapResolverError } from "@apollo/server/errors";
import { GraphQLError, type GraphQLFormattedError } from "graphql";
import type { Logger } from "pino";
import { RepriseError } from "../runtime/reprise-error.js";
import { logFailure } from "./log.js";

export const SERVER_FAULT = { code: "INTERNAL_SERVER_ERROR", message: "Something went wrong on the server." };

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
