import { spellingKey } from "../../runtime/text/spelling-key.js";
import { LONGEST_LABEL, validId } from "../../runtime/validation.js";

/** The events that the studies' figures are made of. The position of a name is its code in the `events` table. */
export const KNOWN_NAMES: readonly string[] = ["play", "save", "playlist_add", "artist_view", "album_view"];

const KNOWN_BY_KEY = new Map(KNOWN_NAMES.map((name) => [spellingKey(name), name]));
/** The usual spellings, a file's and the API's. Looking these up first spares most events a call of `spellingKey`. */
const KNOWN_BY_SPELLING = new Map(
  KNOWN_NAMES.flatMap((name) => [
    [name, name],
    [name.toUpperCase(), name],
  ]),
);

/** Whether the text is a known name, in any spelling. */
export function isKnownName(text: string): boolean {
  return KNOWN_BY_KEY.has(spellingKey(text));
}

/**
 * An event's name as it is stored. A known one may be spelled in any way: "Playlist Add" is `playlist_add`.
 * A team's own is text like any other, so that a query finds it under the name that was sent.
 */
export function eventName(field: string, text: string): string {
  const known = KNOWN_BY_SPELLING.get(text);
  if (known !== undefined) return known;
  const name = validId(field, text, LONGEST_LABEL);
  return KNOWN_BY_KEY.get(spellingKey(name)) ?? name;
}
