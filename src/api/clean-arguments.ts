import { RepriseError } from "../runtime/reprise-error.js";
import { InvalidField, validText } from "../runtime/validation.js";

/** Only a value of the JSON scalar can nest further than the schema does. */
const DEEPEST = 32;

/**
 * Spells every text in a field's arguments as the store does, in place, so that an id finds what was imported
 * under it however its accents were typed. Text that the store cannot hold is refused, by its path.
 */
export function cleanArguments(args: Record<string, unknown>, depth = 0): void {
  if (depth > DEEPEST)
    throw new RepriseError("LIMIT_EXCEEDED", `An argument is nested over ${DEEPEST} deep.`);
  for (const name in args) {
    const value = args[name];
    try {
      if (typeof value === "string") args[name] = validText("", value) ?? "";
      else if (typeof value === "object" && value !== null) cleanArguments(value as typeof args, depth + 1);
    } catch (error) {
      if (!(error instanceof InvalidField)) throw error;
      const step = Array.isArray(args) ? `[${name}]` : depth > 0 ? `.${name}` : name;
      throw new InvalidField(step + error.field, error.value, error.expected);
    }
  }
}
