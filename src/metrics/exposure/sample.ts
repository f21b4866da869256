import { findKeys } from "../../store/keys.js";
import type { Reader } from "../../store/reader.js";
import { HISTORY, historyStart, wordsOfBits } from "../../store/rollups/histories.js";
import { WordList } from "../../store/word-list.js";
import { scanHistories, type HistoryVisitor } from "../catalog/scan-histories.js";
import { isCounted, type Range } from "./range.js";
import type { Selection } from "./selection.js";

/** The group of the history at `words[at]`, numbered from 0, or `NO_GROUP` to leave it out. */
export type GroupOf = (user: number, words: Int32Array, at: number) => number;
export const NO_GROUP = -1;

/**
 * A counted history as words: its user, its plays up to the range's last, then a bit for each of those
 * that is set for a listen.
 */
export const enum RECORD {
  user = 0,
  plays = 1,
  bits = 2,
}

export function nextRecord(records: Int32Array, at: number): number {
  return at + RECORD.bits + wordsOfBits(records[at + RECORD.plays]);
}

/** The histories behind one curve. One user's records are next to each other. */
export class Sample {
  users = 0;
  histories = 0;
  /** The most plays in a record. */
  longest = 0;
  /** How many histories, counted or not, end at each number of plays; those past the range end at its last. */
  readonly endingAt: number[] = [];
  private readonly list = new WordList();
  private lastUser = 0;

  constructor(readonly range: Range) {}

  get records(): Int32Array {
    return this.list.view();
  }

  /** Takes the history at `words[at]`, which has a play in the range. */
  add(user: number, words: Int32Array, at: number): void {
    const allPlays = words[at + HISTORY.plays];
    const plays = Math.min(allPlays, this.range.last);
    while (this.endingAt.length <= plays) this.endingAt.push(0);
    this.endingAt[plays]++;
    if (!isCounted(this.range, allPlays)) return;

    if (user !== this.lastUser) this.users++;
    this.lastUser = user;
    this.histories++;
    if (plays > this.longest) this.longest = plays;
    const count = wordsOfBits(plays);
    const start = this.list.extend(RECORD.bits + count);
    const records = this.list.words;
    records[start + RECORD.user] = user;
    records[start + RECORD.plays] = plays;
    for (let word = 0; word < count; word++)
      records[start + RECORD.bits + word] = words[at + HISTORY.bits + word];
    records[start + RECORD.bits + count - 1] &= playedBits(plays, count - 1);
  }
}

/** One word of the bit string that has a 1 for each of `plays` plays. */
export function playedBits(plays: number, word: number): number {
  const left = plays - 32 * word;
  return left >= 32 ? -1 : left <= 0 ? 0 : ~(-1 << left);
}

/** The sample of each group, by its number, in one pass. A group with no play in the range has none. */
export async function gatherSamples(
  reader: Reader,
  { users, tracks, range }: Selection,
  groupOf: GroupOf,
): Promise<(Sample | undefined)[]> {
  const { first } = range;
  const selectedGroupOf = await withinRange(reader, range, groupOf);
  const samples: (Sample | undefined)[] = [];
  await scanHistories(reader, users, tracks, (user, words, at) => {
    if (words[at + HISTORY.plays] < first) return;
    const group = selectedGroupOf(user, words, at);
    if (group !== NO_GROUP) (samples[group] ??= new Sample(range)).add(user, words, at);
  });
  return samples;
}

/** Visits every counted history, by user and then track. */
export async function visitCounted(reader: Reader, range: Range, visit: HistoryVisitor): Promise<void> {
  const groupOf = await withinRange(reader, range, () => 0);
  await scanHistories(reader, null, null, (user, words, at) => {
    if (isCounted(range, words[at + HISTORY.plays]) && groupOf(user, words, at) !== NO_GROUP)
      visit(user, words, at);
  });
}

/** `groupOf`, leaving out the histories whose first play has a time or a context that the range does not take. */
export async function withinRange(reader: Reader, range: Range, groupOf: GroupOf): Promise<GroupOf> {
  const { discoveredOn, startedFrom, startedTo } = range;
  const context = discoveredOn === null ? null : (await findKeys(reader, "contexts", [discoveredOn]))[0];
  const timed = Number.isFinite(startedFrom) || Number.isFinite(startedTo);
  if (context === null && !timed) return groupOf;
  return (user, words, at) => {
    if (context !== null && words[at + HISTORY.firstContext] !== context) return NO_GROUP;
    if (timed && (historyStart(words, at) < startedFrom || historyStart(words, at) > startedTo))
      return NO_GROUP;
    return groupOf(user, words, at);
  };
}
