import { LONGEST_ID } from "../../runtime/validation.js";
import { findKeys, UNKNOWN } from "../catalog/keys.js";
import type { Transaction } from "../db/transaction.js";
import { Erasures } from "./erasures.js";

/** Stands in the list of imports for an erased id, or for the name of an erased user's own file. */
export const HIDDEN = "[erased]";

/** A word, or any one other character. */
const TOKEN = /[\p{L}\p{M}\p{N}]+|[^]/gu;

interface Phrase {
  start: number;
  end: number;
  text: string;
}

/** Every part of a text that cuts no word. Only hashes of erased ids are kept, so each part has to be tried. */
function phrasesOf(text: string): Phrase[] {
  const bounds = [...[...text.matchAll(TOKEN)].map(({ index }) => index), text.length];
  return bounds.flatMap((start, at) =>
    bounds
      .slice(at + 1, at + 1 + LONGEST_ID)
      .filter((end) => end - start <= LONGEST_ID)
      .map((end) => ({ start, end, text: text.slice(start, end) })),
  );
}

/** A short number beside another, such as the 12 in `2026-01-12`, is part of a date or a version and is not an id. */
function isPartOfNumber(whole: string, { start, end, text }: Phrase): boolean {
  return (
    /^\d{1,4}$/.test(text) &&
    (/\d[-_./:]$/.test(whole.slice(0, start)) || /^[-_./:]\d/.test(whole.slice(end)))
  );
}

/** `text` without the erased ids in it. One stays where it is part of another user's: `ann` in `ann-marie.csv`. */
export async function hideErasedIds(transaction: Transaction, text: string): Promise<string> {
  const normal = text.normalize("NFC");
  const phrases = phrasesOf(normal).filter((phrase) => !isPartOfNumber(normal, phrase));
  const texts = phrases.map((phrase) => phrase.text);
  const erasures = await Erasures.of(transaction, texts);
  const erased = phrases.filter((phrase) => erasures.leavesOut(phrase.text, null));
  if (erased.length === 0) return text;

  const keys = await findKeys(transaction, "users", texts);
  const others = phrases.filter((phrase, at) => keys[at] !== UNKNOWN && !erased.includes(phrase));
  let hidden = "";
  let done = 0;
  for (const { start, end } of erased) {
    if (others.some((other) => other.start <= start && end <= other.end)) continue;
    if (start >= done) hidden += normal.slice(done, start) + HIDDEN;
    done = Math.max(done, end);
  }
  return hidden + normal.slice(done);
}
