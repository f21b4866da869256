import { InvalidField } from "../../runtime/validation.js";
import { AmbiguousField, type Spelling } from "./spelling.js";

const DIGITS = /^\d{1,15}$/;
const WITH_POINT =
  /^[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|[1-9]\d{0,2}(?:[,'’\s]\d{3})+(?:\.\d*)?)$/i;
const WITH_COMMA = /^[+-]?(?:(?:\d+(?:,\d*)?|,\d+)(?:e[+-]?\d+)?|[1-9]\d{0,2}(?:[.'’\s]\d{3})+(?:,\d*)?)$/i;

function withPoint(text: string): number | undefined {
  return WITH_POINT.test(text) ? Number(text.replace(/[,'’\s]/g, "")) : undefined;
}

function withComma(text: string): number | undefined {
  return WITH_COMMA.test(text) ? Number(text.replace(/[.'’\s]/g, "").replace(",", ".")) : undefined;
}

/** Whether `text` is a number under either decimal mark. */
export function isNumber(text: string): boolean {
  return WITH_POINT.test(text) || WITH_COMMA.test(text);
}

/**
 * Reads 1234.5, 1,234.5, 1.234,5 and 1 234,5 alike. Only a mark before exactly three digits is in doubt:
 * 1,234 needs `decimal`, and so does 1.234 unless `pointIsDecimal`.
 */
export function parseNumber(
  field: string,
  text: string,
  { decimal }: Spelling,
  pointIsDecimal: boolean,
): number {
  if (DIGITS.test(text)) return Number(text);
  const byPoint = decimal === "comma" ? undefined : withPoint(text);
  const byComma = decimal === "point" ? undefined : withComma(text);
  const differ = byPoint !== undefined && byComma !== undefined && byPoint !== byComma;
  if (differ && !(pointIsDecimal && text.includes(".")))
    throw new AmbiguousField(field, text, "--decimal point or --decimal comma");
  const value = byPoint ?? byComma;
  if (value !== undefined && Number.isFinite(value)) return value;
  throw new InvalidField(field, text, decimal ? `a number with a decimal ${decimal}` : "a number");
}
