/** Stable codes, which clients see as `extensions.code`. */
export type ErrorCode =
  | "BAD_USER_INPUT"
  | "MODEL_NOT_FITTED"
  | "NOT_ENOUGH_DATA"
  | "COHORT_TOO_SMALL"
  | "UNAUTHENTICATED"
  | "FORBIDDEN"
  | "LIMIT_EXCEEDED"
  | "RATE_LIMITED"
  | "OVERLOADED"
  | "TIMEOUT"
  | "CANCELLED"
  | "STORE_UNAVAILABLE"
  | "STORE_DENIED"
  | "STORE_TOO_NEW"
  | "DISK_FULL";

/** A failure whose message is written for the user. Clients are never shown any other error. */
export class RepriseError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** For work that outlives its request: after the client hangs up, or after an error elsewhere in the answer. */
export function cancelled(): RepriseError {
  return new RepriseError("CANCELLED", "The request has ended.");
}

const LONGEST_QUOTE = 80;

/** A value as an error message quotes it. */
export function quote(value: unknown): string {
  if (typeof value !== "string")
    return typeof value === "object" ? JSON.stringify(value) : `${value as number}`;
  return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
}

/** `badInput("range.last", 0, "1 or more")` reads: range.last is 0; expected 1 or more. */
export function badInput(name: string, value: unknown, expected: string): RepriseError {
  return new RepriseError("BAD_USER_INPUT", `${name} is ${quote(value)}; expected ${expected}`);
}

/** Returns `value`, or refuses the argument `name` unless it lies in `least..most`. */
export function within(name: string, value: number, least: number, most: number): number {
  if (value >= least && value <= most) return value;
  throw badInput(name, value, `${least} to ${most}`);
}
