import { z } from "zod";
import { quote, RepriseError } from "./reprise-error.js";

const TYPES: Partial<Record<string, string>> = {
  object: "an object",
  array: "a list",
  string: "text",
  boolean: "true or false",
};

/** Parses what a person wrote, or refuses it by the path of one field at fault. `where` names the value, or is empty. */
export function parseShape<Value>(schema: z.ZodType<Value>, given: unknown, where: string): Value {
  const { data, error } = schema.safeParse(given, { error: expectedKeys, reportInput: true });
  if (!error) return data;
  // A misspelt key also shows as a missing one, and it is the cause.
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  const steps = issue.path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`));
  const field = (where + steps.join("")).replace(/^\./, "") || "it";
  throw new RepriseError("BAD_USER_INPUT", field + faultOf(issue));
}

function faultOf(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case "unrecognized_keys":
      return ` has the unknown key ${quote(issue.keys[0])}; ${issue.message}`;
    case "invalid_value":
      return ` is ${describe(issue.input)}; expected one of ${issue.values.join(", ")}`;
    case "invalid_type":
      return ` is ${describe(issue.input)}; expected ${TYPES[issue.expected] ?? issue.expected}`;
    case "too_small":
    case "too_big": {
      const bound = issue.code === "too_big" ? `at most ${issue.maximum}` : `at least ${issue.minimum}`;
      return Array.isArray(issue.input)
        ? ` has ${issue.input.length} items; expected ${bound}`
        : `: ${issue.message}`;
    }
    default:
      return `: ${issue.message}`;
  }
}

function expectedKeys({ code, inst }: z.core.$ZodRawIssue): string | undefined {
  if (code !== "unrecognized_keys" || !(inst instanceof z.ZodObject)) return undefined;
  return `expected one of ${Object.keys(inst.shape).join(", ")}`;
}

function describe(value: unknown): string {
  if (value === undefined) return "missing";
  if (value === null) return "empty";
  if (typeof value !== "object") return quote(value);
  return Array.isArray(value) ? "a list" : "an object";
}
