import type { ImportOptions } from "./options.js";

/** These say what to do with a file. Every other option says how to read it. */
const NOT_READING: readonly string[] = [
  "dryRun",
  "remove",
  "force",
  "rejects",
] satisfies (keyof ImportOptions)[];

type Value = boolean | string | number | Value[];

/** The options that read a file in the same way again: each is its flag and then, after a space, any value. */
export function typedOptions(options: ImportOptions): string[] {
  return (Object.entries(options) as [string, Value | undefined][]).flatMap(([name, given]) => {
    if (given === undefined || given === false || NOT_READING.includes(name)) return [];
    const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    if (given === true) return flag;
    // A list is an option that was repeated, and a pair in it was typed as NAME=VALUE.
    const values = Array.isArray(given) ? given : [given];
    return values.map((value) => `${flag} ${Array.isArray(value) ? value.join("=") : String(value)}`);
  });
}
