import {
  InvalidField,
  LONGEST_ID,
  LONGEST_LABEL,
  validCount,
  validId,
  validText,
  validTime,
} from "../../runtime/validation.js";
import { AUDIO_FEATURES, type Attributes, type TrackRow, type UserRow } from "./rows.js";

const MOST_ATTRIBUTES = 500;
export const OLDEST_AGE = 130;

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
