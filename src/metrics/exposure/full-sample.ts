import { HISTORY, wordsOfBits } from "../../store/rollups/histories.js";
import { WordList } from "../../store/word-list.js";
import type { Clustering } from "./clusters.js";

/**
 * A history as words: the number of its cluster, its plays up to the curve's last point, whether it is counted
 * (0 or 1), then a bit for each of those plays that is set for a listen. Any later bits mean nothing.
 */
export const enum FULL_RECORD {
  cluster = 0,
  plays = 1,
  counted = 2,
  bits = 3,
}

/** What the carried and corrected curves take from the counted one. */
export interface CurveOutline {
  clusteredBy: Clustering;
  minExposures: number;
  /** The exposure of the last point. */
  last: number;
}

/** Every history that a curve's filters pass, counted or not, however short. */
export class FullSample {
  histories = 0;
  /** Each cluster's user and, where clusters are histories, its track. */
  readonly users = new WordList();
  readonly tracks = new WordList();
  readonly records = new WordList();
  private readonly byHistory: boolean;
  private lastUser = 0;

  constructor(readonly outline: CurveOutline) {
    this.byHistory = outline.clusteredBy === "HISTORY";
  }

  /** Takes the history at `words[at]`. One user's histories must come together. */
  add(user: number, words: Int32Array, at: number): void {
    if (this.byHistory) this.tracks.push(words[at + HISTORY.track]);
    if (this.byHistory || user !== this.lastUser) this.users.push(user);
    this.lastUser = user;
    this.histories++;

    const allPlays = words[at + HISTORY.plays];
    const plays = Math.min(allPlays, this.outline.last);
    const count = wordsOfBits(plays);
    const start = this.records.extend(FULL_RECORD.bits + count);
    const records = this.records.words;
    records[start + FULL_RECORD.cluster] = this.users.length - 1;
    records[start + FULL_RECORD.plays] = plays;
    records[start + FULL_RECORD.counted] = +(allPlays >= this.outline.minExposures);
    for (let word = 0; word < count; word++)
      records[start + FULL_RECORD.bits + word] = words[at + HISTORY.bits + word];
  }
}
