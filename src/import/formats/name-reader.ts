import { spellingKey } from "../../runtime/text/spelling-key.js";
import { eventName } from "../../store/events/event-name.js";
import type { ImportOptions } from "../options.js";
import type { Row } from "../row.js";

export const IGNORED_NAME = "a name that --event ignores";

const PLAY = "play";
/** Bounds the memory, should the column hold something other than names. */
const NAMES_KEPT = 10_000;

/** The name under which an event is stored, after `--event`. Null for one that is ignored. */
function storedName(text: string, { event: renames = [] }: ImportOptions): string | null {
  const rename =
    renames.find(([from]) => from === text) ??
    renames.find(([from]) => spellingKey(from) === spellingKey(text));
  const name = rename?.[1] ?? text;
  return name === "" ? null : eventName("event", name);
}

/** A function that gives the name of each row's event: `play` if it has none, and null if `--event` ignores it. */
export function nameReader(options: ImportOptions): (row: Row) => string | null {
  const names = new Map<string, string | null>();
  const nameOfPlays = storedName(PLAY, options);
  return (row) => {
    const text = row.text("event") ?? PLAY;
    // Most rows are plays, and comparing is quicker than a look-up.
    if (text === PLAY) return nameOfPlays;
    let name = names.get(text);
    if (name === undefined) {
      // A substring keeps the whole chunk of the file alive, so what is kept is a copy.
      const copy = structuredClone(text);
      name = storedName(copy, options);
      if (names.size < NAMES_KEPT) names.set(copy, name);
    }
    return name;
  };
}
