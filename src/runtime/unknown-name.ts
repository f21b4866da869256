import { distance } from "fastest-levenshtein";
import { badInput, quote, type RepriseError } from "./reprise-error.js";

const NAMES_OFFERED = 5;

/**
 * The error for a name that the store has never seen, which would otherwise read as a time when nothing happened.
 *
 * @example unknownName("surface", "mixx", "a context that events have", ["mix", "radio"])
 */
export function unknownName(argument: string, name: string, kind: string, known: string[]): RepriseError {
  const nearest = known
    .map((other) => ({ other, edits: distance(name.toLowerCase(), other.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, NAMES_OFFERED)
    .map(({ other }) => quote(other));
  return badInput(
    argument,
    name,
    nearest.length > 0 ? `${kind}, such as ${nearest.join(", ")}` : `${kind}, and there is none`,
  );
}
