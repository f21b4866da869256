import { RepriseError } from "../../runtime/reprise-error.js";
import { InvalidField } from "../../runtime/validation.js";
import type { Attributes, TrackRow, UserRow } from "../../store/catalog/rows.js";
import { validTrack, validUser } from "../../store/catalog/valid-rows.js";
import { eventName } from "../../store/events/event-name.js";
import type { EventRow, Properties } from "../../store/events/event-row.js";
import { validEvent } from "../../store/events/valid-event.js";
import type { EventInput, TrackInput, UserInput } from "./types.js";

function valueText(field: string, value: unknown): string | null {
  if (value === null || typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  throw new InvalidField(
    field,
    Array.isArray(value) ? "a list" : "an object",
    "text, a number, a boolean or null",
  );
}

function isObject(given: unknown): given is object {
  return typeof given === "object" && given !== null && !Array.isArray(given);
}

/** The names in a JSON object, each with its value as text. */
function namedTexts(field: string, given: unknown): [name: string, text: string | null][] {
  if (!isObject(given))
    throw new InvalidField(field, Array.isArray(given) ? "a list" : given, "an object of names and values");
  return Object.entries(given).map(([name, value]) => [name, valueText(`${field}.${name}`, value)]);
}

function toAttributes(given: unknown): Attributes | undefined {
  return given == null ? undefined : Object.fromEntries(namedTexts("attributes", given));
}

function isAllText(given: unknown): given is Properties {
  return isObject(given) && Object.values(given).every((value) => typeof value === "string");
}

function toProperties(given: unknown): Properties | undefined {
  if (given == null) return undefined;
  if (isAllText(given)) return given;
  return Object.fromEntries(namedTexts("properties", given).map(([name, text]) => [name, text ?? ""]));
}

export function toEvent(input: EventInput): EventRow {
  const { id, userId, trackId = null, msPlayed = null, listened = null, context = null, value } = input;
  return validEvent({
    userId,
    trackId,
    timestamp: input.timestamp.getTime(),
    name: eventName("name", input.name ?? input.kind),
    msPlayed,
    listened,
    context,
    value,
    id,
    properties: toProperties(input.properties),
  });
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

export const LARGEST_BATCH = 10_000;

/** The rows of the list argument `name`, or an error that names the first field at fault: `events[3].msPlayed`. */
export function validBatch<Input, Row>(name: string, inputs: Input[], toRow: (input: Input) => Row): Row[] {
  if (inputs.length > LARGEST_BATCH) {
    const message = `${name} has ${inputs.length} items; the limit is ${LARGEST_BATCH}, so send them in several batches`;
    throw new RepriseError("LIMIT_EXCEEDED", message);
  }
  return inputs.map((input, index) => {
    try {
      return toRow(input);
    } catch (error) {
      if (!(error instanceof InvalidField)) throw error;
      throw new InvalidField(`${name}[${index}].${error.field}`, error.value, error.expected);
    }
  });
}
