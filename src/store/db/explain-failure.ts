import { type ErrorCode, RepriseError } from "../../runtime/reprise-error.js";
import { notWhole } from "./edition.js";

/** SQLSTATE classes and Node's codes for a server that is down, unreachable, full or refusing us, or a replica that gave up a read. */
const UNAVAILABLE =
  /^(08|28|3D|40001|57P|53300|ECONN|ENOENT|ENOTFOUND|EAI_AGAIN|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH)/;

/** The pg driver gives these no code. */
const CONNECTION_LOST = /Connection terminated|not queryable|timeout exceeded when trying to connect/;

export function codeOf(error: unknown): string {
  return (error as { code?: string } | undefined)?.code ?? "";
}

const READ_ONLY = "25006";
const LOCK_TIMEOUT = "55P03";

/** Whether an explained failure is a write that the database refused because it is read-only. */
export function isReadOnly(error: unknown): boolean {
  return error instanceof RepriseError && codeOf(error.cause) === READ_ONLY;
}

/** Whether an explained failure is that a lock was held for longer than the write might wait. */
export function isLockTimeout(error: unknown): boolean {
  return error instanceof RepriseError && codeOf(error.cause) === LOCK_TIMEOUT;
}

function isUnavailable(cause: unknown): boolean {
  return UNAVAILABLE.test(codeOf(cause)) || CONNECTION_LOST.test((cause as Error).message);
}

/** Whether an explained failure is that the server hung up, or could not be reached. */
export function isConnectionLost(error: unknown): boolean {
  return error instanceof RepriseError && error.cause !== undefined && isUnavailable(error.cause);
}

export function unavailable(cause: unknown): RepriseError {
  return new RepriseError("STORE_UNAVAILABLE", "The database is not available. It is safe to retry.", {
    cause,
  });
}

/** Puts the database failures that a user can act on into words; any other error is returned as it came. */
export function explainFailure(cause: unknown): unknown {
  if (cause instanceof RepriseError) return cause;
  const explained = (code: ErrorCode, message: string): Error => new RepriseError(code, message, { cause });
  switch (codeOf(cause)) {
    case "53100": // disk_full
    case "ENOSPC":
      return explained("DISK_FULL", "The disk is full, so nothing was stored. Free some space and retry.");
    case "57014": // query_canceled
      return explained("TIMEOUT", "A statement ran past the time limit. Ask for less at once.");
    case "22007": // invalid_datetime_format
    case "22008": // datetime_field_overflow
      return explained("BAD_USER_INPUT", "A date is out of range; expected the years 1 to 9999.");
    case LOCK_TIMEOUT:
      return explained(
        "STORE_UNAVAILABLE",
        "Another write, such as an import, held a lock for longer than this one may wait. Nothing was stored, and it is safe to retry.",
      );
    case READ_ONLY:
      return explained(
        "STORE_UNAVAILABLE",
        "The database is read-only, so nothing was stored. It is safe to retry, as after a failover. If it lasts, set DATABASE_URL to the primary, with a role that may write.",
      );
    case "42P01": // undefined_table
      return notWhole(cause);
    case "42501": // insufficient_privilege
      return explained(
        "STORE_DENIED",
        `The database refused Reprise's role: ${(cause as Error).message}. Nothing was changed. Grant the right, or set DATABASE_URL to a role that has it.`,
      );
    default:
      return isUnavailable(cause) ? unavailable(cause) : cause;
  }
}
