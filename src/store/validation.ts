import { DAY } from "./calendar.js";
import { quote, RepriseError } from "./reprise-error.js";
import {
  type Attributes,
  AUDIO_FEATURES,
  type EventRow,
  KNOWN_NAMES,
  type Properties,
  type TrackRow,
  type UserRow,
} from "./rows.js";

/** In UTF-16 units, each three bytes at most: a PostgreSQL index entry ends near 2,700 bytes. */
export const LONGEST_ID = 800;
export const LONGEST_LABEL = 200;
export const LONGEST_TEXT = 10_000;
export const MOST_ATTRIBUTES = 500;
export const LONGEST_PROPERTY = 500;
/** On one event. Later writes may add to them, so fewer than a store can name would refuse its own export. */
export const MOST_PROPERTIES = 100;
/** Assigning to this key of an object stores nothing. */
const RESERVED_NAME = "__proto__";
const OLDEST_AGE = 130;
const LONGEST_PLAY_MS = 2 ** 31 - 1;
/** An earlier time needs no look at the clock, which costs as much as parsing it. */
const LOADED_AT = Date.now();

/** One field at fault, named as the schema spells it. A file's reader names its column instead. */
export class InvalidField extends RepriseError {
  constructor(
    readonly field: string,
    readonly value: unknown,
    readonly expected: string,
  ) {
    const found = value === null || value === "" ? "empty" : quote(value);
    super("BAD_USER_INPUT", `${field} is ${found}; expected ${expected}`);
  }
}

const BEYOND_ASCII = /[^ -~]/;
const NUL_OR_LONE_SURROGATE = /[\0\p{Surrogate}]/u;

/** Whether it is some ASCII with no space, as most ids are. On a short text a loop is quicker than a pattern. */
function isPlainWord(text: string, longest: number): boolean {
  if (text.length === 0 || text.length > longest) return false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 0x20 || code >= 0x7f) return false;
  }
  return true;
}

/** Text as it is stored: trimmed, in Unicode NFC, and null if nothing is left. */
export function validText(field: string, value: string | null, longest = LONGEST_TEXT): string | null {
  if (value === null || isPlainWord(value, longest)) return value;
  let text = value.trim();
  if (BEYOND_ASCII.test(text)) {
    if (NUL_OR_LONE_SURROGATE.test(text))
      throw new InvalidField(field, value, "text with no NUL character or lone surrogate");
    text = text.normalize("NFC");
  }
  if (text.length > longest) throw new InvalidField(field, value, `at most ${longest} characters`);
  return text === "" ? null : text;
}

/** An id or a name, which cannot be empty. */
export function validId(field: string, value: string | null, longest = LONGEST_ID): string {
  const id = validText(field, value, longest);
  if (id === null) throw new InvalidField(field, "", "some text");
  return id;
}

/** A time in milliseconds since 1970. A day's grace allows for a sender's wrong clock or zone. */
export function validTime(field: string, time: number): number {
  if (time >= 0 && (time <= LOADED_AT || time <= Date.now() + DAY)) return time;
  throw new InvalidField(field, new Date(time).toJSON(), "a time from 1970 to a day from now");
}

/** A score, an outcome or an event's value. Sums of their squares must stay finite. */
export function validNumber(field: string, value: number): number {
  if (Math.abs(value) <= 1e100) return value;
  throw new InvalidField(field, value, "a number within ±1e100");
}

function validCount(field: string, value: number | null, most: number, unit: string): number | null {
  if (value === null || (Number.isInteger(value) && value >= 0 && value <= most)) return value;
  throw new InvalidField(field, value, `a whole number of ${unit} from 0 to ${most}`);
}

export function validPropertyName(field: string, text: string): string {
  const name = validId(field, text, LONGEST_LABEL);
  if (name === RESERVED_NAME) throw new InvalidField(field, name, "another name, as this one is reserved");
  return name;
}

/** Whether there are some, and none needs a change. They usually are, and copying them is slow. */
function areAsStored(properties: Properties): boolean {
  let count = 0;
  for (const name in properties) {
    const isPlain = isPlainWord(name, LONGEST_LABEL) && isPlainWord(properties[name], LONGEST_PROPERTY);
    if (!isPlain || name === RESERVED_NAME) return false;
    count++;
  }
  return count > 0 && count <= MOST_PROPERTIES;
}

/** Those that have a value; undefined if none has. */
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

function validAttributes(attributes: Attributes): Attributes {
  const entries = Object.entries(attributes);
  if (entries.length > MOST_ATTRIBUTES)
    throw new InvalidField("attributes", entries.length, `at most ${MOST_ATTRIBUTES} of them`);
  return Object.fromEntries(
    entries.map(([name, value]) => [validId("attribute name", name, LONGEST_LABEL), validText(name, value)]),
  );
}

export function validUser({ id, since, age, attributes }: UserRow): UserRow {
  const user: UserRow = { id: validId("id", id) };
  if (since !== undefined) user.since = validTime("since", since);
  if (age !== undefined) user.age = validCount("age", age, OLDEST_AGE, "years");
  if (attributes) user.attributes = validAttributes(attributes);
  return user;
}

export function validTrack(given: TrackRow): TrackRow {
  const track: TrackRow = { id: validId("id", given.id) };
  for (const field of ["title", "artist", "album", "genre"] as const) {
    if (given[field] !== undefined) track[field] = validText(field, given[field], LONGEST_ID);
  }
  for (const feature of AUDIO_FEATURES) {
    const value = given[feature];
    if (value != null && !(value >= 0 && value <= 1)) throw new InvalidField(feature, value, "0 to 1");
    if (value !== undefined) track[feature] = value;
  }
  if (given.releaseDate?.startsWith("0000"))
    throw new InvalidField("releaseDate", given.releaseDate, "a date in the year 1 or later");
  if (given.releaseDate !== undefined) track.releaseDate = given.releaseDate;
  if (given.attributes) track.attributes = validAttributes(given.attributes);
  return track;
}
