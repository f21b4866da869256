import type { Attributes, EventRow, TrackRow, UserRow } from "../../store/rows.js";
import { InvalidField, validEvent, validTrack, validUser } from "../../store/validation.js";
import type { EventInput, TrackInput, UserInput } from "./types.js";

function attributeText(name: string, value: unknown): string | null {
  if (value === null || typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  throw new InvalidField(
    `attributes.${name}`,
    Array.isArray(value) ? "a list" : "an object",
    "text, a number, a boolean or null",
  );
}

function toAttributes(given: unknown): Attributes | undefined {
  if (given === undefined || given === null) return undefined;
  if (typeof given !== "object" || Array.isArray(given))
    throw new InvalidField(
      "attributes",
      Array.isArray(given) ? "a list" : given,
      "an object of names and values",
    );
  return Object.fromEntries(Object.entries(given).map(([name, value]) => [name, attributeText(name, value)]));
}

export function toEvent({
  userId,
  trackId,
  timestamp,
  kind,
  msPlayed = null,
  listened = null,
  context = null,
}: EventInput): EventRow {
  const name = kind.toLowerCase();
  return validEvent({ userId, trackId, timestamp: timestamp.getTime(), name, msPlayed, listened, context });
}

export function toUser({ id, since, age, attributes }: UserInput): UserRow {
  return validUser({ id, since: since?.getTime(), age, attributes: toAttributes(attributes) });
}

export function toTrack({ releaseDate, attributes, ...fields }: TrackInput): TrackRow {
  return validTrack({
    ...fields,
    releaseDate: releaseDate && releaseDate.toISOString().slice(0, 10),
    attributes: toAttributes(attributes),
  });
}
