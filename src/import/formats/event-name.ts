import { KNOWN_NAMES } from "../../store/rows.js";
import { InvalidField } from "../../store/validation.js";
import { columnKey } from "../layout.js";

const KEYS = KNOWN_NAMES.map(columnKey);

export function eventName(text: string | null): string {
  if (text === null || text === "play") return "play";
  let code = KNOWN_NAMES.indexOf(text);
  if (code < 0) code = KEYS.indexOf(columnKey(text));
  if (code < 0) throw new InvalidField("event", text, `one of ${KNOWN_NAMES.join(", ")}`);
  return KNOWN_NAMES[code];
}
