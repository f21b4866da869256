import { isUtf8 } from "node:buffer";
import type { SchemaElement, SchemaTree } from "hyparquet";

// The Parquet library rounds decimals to doubles, and fails on intervals and BSON. Such columns are read raw,
// as binary ones are, and turned into text here.

const READ_RAW = ["DECIMAL", "INTERVAL", "BSON"];

function isReadRaw({ converted_type: converted, logical_type: logical }: SchemaElement): boolean {
  return READ_RAW.includes(logical?.type ?? converted ?? "") || READ_RAW.includes(converted ?? "");
}

/** The column as the library should see it. */
export function asRaw(element: SchemaElement): SchemaElement {
  return isReadRaw(element) ? { ...element, converted_type: undefined, logical_type: undefined } : element;
}

export function holdsRawValues({ element, children }: SchemaTree): boolean {
  const isBinary = element.type?.endsWith("BYTE_ARRAY") && !element.converted_type && !element.logical_type;
  return isBinary === true || isReadRaw(element) || children.some(holdsRawValues);
}

/** A column's value, with each raw value in it as text. */
export function rawToText(value: unknown, column: SchemaTree): unknown {
  if (value === null || value === undefined) return value;
  const { element, children } = column;
  if (Array.isArray(value)) return value.map((item) => rawToText(item, listItem(column)));
  if (children.length === 0) return leafText(value, element);
  if (typeof value !== "object") return value;
  const mapValue = element.converted_type === "MAP" ? children[0].children.at(1) : undefined;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => {
      const child = mapValue ?? children.find((field) => field.element.name === key);
      return [key, child ? rawToText(item, child) : item];
    }),
  );
}

/** A list wraps its items in a repeated group, which older writers leave out. */
function listItem(column: SchemaTree): SchemaTree {
  if (column.element.converted_type !== "LIST") return column;
  const [repeated] = column.children;
  return repeated.children.length === 1 ? repeated.children[0] : repeated;
}

function leafText(value: unknown, { converted_type, logical_type, scale = 0 }: SchemaElement): unknown {
  if (logical_type?.type === "DECIMAL") return decimalText(value as Unscaled, logical_type.scale);
  if (converted_type === "DECIMAL") return decimalText(value as Unscaled, scale);
  if (!(value instanceof Uint8Array)) return value;
  // Hive and Impala write text without marking it as such.
  const bytes = Buffer.from(value);
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : `\\x${bytes.toString("hex")}`;
}

/** A decimal's digits as a whole number. Bytes are big-endian, in two's complement. */
type Unscaled = number | bigint | Uint8Array;

function decimalText(unscaled: Unscaled, scale: number): string {
  const whole =
    unscaled instanceof Uint8Array
      ? BigInt.asIntN(8 * unscaled.length, BigInt(`0x0${Buffer.from(unscaled).toString("hex")}`))
      : BigInt(unscaled);
  const digits = String(whole < 0n ? -whole : whole).padStart(scale + 1, "0");
  const point = digits.length - scale;
  const fraction = digits.slice(point).replace(/0+$/, "");
  return `${whole < 0n ? "-" : ""}${digits.slice(0, point)}${fraction && `.${fraction}`}`;
}
