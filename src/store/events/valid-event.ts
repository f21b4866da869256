import {
  InvalidField,
  isPlainWord,
  LONGEST_ID,
  LONGEST_LABEL,
  validCount,
  validId,
  validNumber,
  validText,
  validTime,
} from "../../runtime/validation.js";
import { KNOWN_NAMES } from "./event-name.js";
import type { EventRow, Properties } from "./event-row.js";

export const LONGEST_PROPERTY = 500;
/** The most on one event. It is the store's limit on names, so that the export of an event with them all imports. */
export const MOST_PROPERTIES = 100;
/** Assigning to this key of an object stores nothing. */
const RESERVED_NAME = "__proto__";
const LONGEST_PLAY_MS = 2 ** 31 - 1;

export function validPropertyName(field: string, text: string): string {
  const name = validId(field, text, LONGEST_LABEL);
  if (name === RESERVED_NAME) throw new InvalidField(field, name, "another name, as this one is reserved");
  return name;
}

/** Whether there are properties and all can be stored as they are. That is usual, and it spares a slow copy. */
function areAsStored(properties: Properties): boolean {
  let count = 0;
  for (const name in properties) {
    const isPlain = isPlainWord(name, LONGEST_LABEL) && isPlainWord(properties[name], LONGEST_PROPERTY);
    if (!isPlain || name === RESERVED_NAME) return false;
    count++;
  }
  return count > 0 && count <= MOST_PROPERTIES;
}

/** The properties that have a value, or undefined if none has. */
function validProperties(given: Properties): Properties | undefined {
  if (areAsStored(given)) return given;
  const properties: Properties = {};
  let count = 0;
  for (const name in given) {
    const text = validText(`properties.${name}`, given[name], LONGEST_PROPERTY);
    if (text === null) continue;
    properties[validPropertyName("properties (a name)", name)] = text;
    count++;
  }
  if (count > MOST_PROPERTIES)
    throw new InvalidField("properties", count, `at most ${MOST_PROPERTIES} of them`);
  return count === 0 ? undefined : properties;
}

/** Only a play has a duration or a flag: on other events, where tables often hold a 0, they are dropped. */
export function validEvent(event: EventRow): EventRow {
  const { name, trackId, value = null, id = null, properties } = event;
  const isPlay = name === "play";
  const msPlayed = validCount("msPlayed", event.msPlayed, LONGEST_PLAY_MS, "milliseconds");
  if (isPlay && msPlayed === null && event.listened === null)
    throw new InvalidField("msPlayed", null, "a play to have it, or listened");
  const needsTrack = isPlay || KNOWN_NAMES.includes(name);
  return {
    userId: validId("userId", event.userId),
    trackId: needsTrack ? validId("trackId", trackId) : validText("trackId", trackId, LONGEST_ID),
    timestamp: validTime("timestamp", event.timestamp),
    name,
    msPlayed: isPlay ? msPlayed : null,
    listened: isPlay ? event.listened : null,
    context: validText("context", event.context, LONGEST_LABEL),
    // Adding 0 turns -0 into 0, which would otherwise be another event.
    value: value === null ? null : validNumber("value", value) + 0,
    id: validText("id", id, LONGEST_ID),
    properties: properties && validProperties(properties),
  };
}
