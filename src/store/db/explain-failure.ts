import { RepriseError } from "../../runtime/reprise-error.js";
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
  const code = codeOf(cause);
  if (code === "53100" || code === "ENOSPC") {
    return new RepriseError(
      "DISK_FULL",
      "The disk is full, so nothing was stored. Free some space and retry.",
      { cause },
    );
  }
  if (code === "57014") {
    return new RepriseError("TIMEOUT", "A statement ran past the time limit. Ask for less at once.", {
      cause,
    });
  }
  if (code === "22008" || code === "22007") {
    return new RepriseError("BAD_USER_INPUT", "A date is out of range; expected the years 1 to 9999.", {
      cause,
    });
  }
  if (code === LOCK_TIMEOUT) {
    return new RepriseError(
      "STORE_UNAVAILABLE",
      "Another write, such as an import, held a lock for longer than this one may wait. Nothing was stored, and it is safe to retry.",
      { cause },
    );
  }
  if (code === READ_ONLY) {
    return new RepriseError(
      "STORE_UNAVAILABLE",
      "The database is read-only, so nothing was stored. It is safe to retry, as after a failover. If it lasts, set DATABASE_URL to the primary, with a role that may write.",
      { cause },
    );
  }
  if (code === "42P01") return notWhole(cause);
  if (code === "42501") {
    return new RepriseError(
      "STORE_DENIED",
      `The database refused Reprise's role: ${(cause as Error).message}. Nothing was changed. Grant the right, or set DATABASE_URL to a role that has it.`,
      { cause },
    );
  }
  return isUnavailable(cause) ? unavailable(cause) : cause;
}
