import { EVENT_KINDS, type EventKind } from "../../store/rows.js";
import { InvalidField } from "../../store/validation.js";
import { columnKey } from "../layout.js";

const NAMES = EVENT_KINDS.map((kind) => kind.toLowerCase());
const KEYS = NAMES.map(columnKey);

export function eventKind(text: string | null): EventKind {
  if (text === null || text === "play") return "PLAY";
  let code = NAMES.indexOf(text);
  if (code < 0) code = KEYS.indexOf(columnKey(text));
  if (code < 0) throw new InvalidField("event", text, `one of ${NAMES.join(", ")}`);
  return EVENT_KINDS[code];
}
