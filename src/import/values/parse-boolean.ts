import { InvalidField } from "../../runtime/validation.js";

const TRUE = /^(?:true|t|yes|y|1(?:[.,]0+)?|wahr|vrai|verdadero|verdadeiro|vero|waar)$/i;
const FALSE = /^(?:false|f|no|n|0(?:[.,]0+)?|falsch|faux|falso|onwaar)$/i;

/** Whether `text` is a truth value as programs, and spreadsheets in several languages, write them. */
export function isBoolean(text: string): boolean {
  return TRUE.test(text) || FALSE.test(text);
}

export function parseBoolean(field: string, text: string): boolean {
  if (TRUE.test(text)) return true;
  if (FALSE.test(text)) return false;
  throw new InvalidField(field, text, "true or false");
}
