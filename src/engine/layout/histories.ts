import { countBits, wordsOfBits } from "../../stats/bit-strings.js";
import { startOfWeek } from "../../store/calendar.js";
import { Cursor } from "./block.js";
import { NO_GAP, playCode } from "./gaps.js";

/**
 * A user's histories start with these sizes. Then come:
 * - for each repeated history: the words of `REPEATED`, a bit for each play that is set for a listen, and a byte for
 *   each play's code;
 * - for each history of a single play: twice its track, plus 1 for a listen;
 * - in the dated projection only, for each history in that order: the words of `FIRST_PLAY`.
 */
export const enum HEADER {
  repeatedWords = 0,
  singles = 1,
  singleListens = 2,
  size = 3,
}

export const enum REPEATED {
  track = 0,
  plays = 1,
  bits = 2,
}

export const enum FIRST_PLAY {
  week = 0,
  intoWeek = 1,
  context = 2,
  size = 3,
}

export function wordsOfRepeated(plays: number): number {
  return REPEATED.bits + wordsOfBits(plays) + ((plays + 3) >>> 2);
}

/** By outcome. */
const CODES_OF_SINGLES = Uint8Array.of(playCode(NO_GAP, 0), playCode(NO_GAP, 1));

/** One user's plays of one track, in order. */
export interface History {
  readonly track: number;
  readonly plays: number;
  /** Its plays' codes start at `codes[firstCode]`. */
  readonly codes: Uint8Array;
  readonly firstCode: number;
  /** A word of the bit string that has a 1 for each listen, from exposure 1 in the lowest bit of word 0. */
  listenBits: (word: number) => number;
}

/**
 * Steps through one user's histories: first the repeated ones, then those of a single play. Most are single, and
 * many questions need no more of them than their number.
 */
export class Histories extends Cursor implements History {
  singles = 0;
  singleListens = 0;

  track = 0;
  plays = 0;
  codes: Uint8Array = CODES_OF_SINGLES;
  firstCode = 0;

  private bitsAt = 0;
  private nextAt = 0;
  private singlesAt = 0;
  private passed = 0;

  protected readHeader(start: number): void {
    const { words, bytes } = this.block;
    this.codes = bytes;
    this.singles = words[start + HEADER.singles];
    this.singleListens = words[start + HEADER.singleListens];
    this.nextAt = start + HEADER.size;
    this.singlesAt = this.nextAt + words[start + HEADER.repeatedWords];
    this.passed = 0;
  }

  /** Moves to the next history, and returns whether there is one. */
  next(): boolean {
    return this.nextRepeated() || this.nextSingle();
  }

  /** As `next`, but it stops before the histories of a single play. */
  nextRepeated(): boolean {
    const { words, nextAt } = this;
    if (nextAt >= this.singlesAt) return false;
    const plays = words[nextAt + REPEATED.plays];
    this.track = words[nextAt + REPEATED.track];
    this.plays = plays;
    this.bitsAt = nextAt + REPEATED.bits;
    this.firstCode = 4 * (this.bitsAt + wordsOfBits(plays));
    this.nextAt += wordsOfRepeated(plays);
    this.passed++;
    return true;
  }

  listenBits(word: number): number {
    return this.plays === 1 ? this.firstCode : this.words[this.bitsAt + word];
  }

  get listens(): number {
    let listens = 0;
    for (let word = 0; word < wordsOfBits(this.plays); word++) listens += countBits(this.listenBits(word));
    return listens;
  }

  /** The time of its first play. Only the dated projection has it. */
  get startedAt(): number {
    return startOfWeek(this.ofFirstPlay(FIRST_PLAY.week)) + this.ofFirstPlay(FIRST_PLAY.intoWeek);
  }

  /** The context of its first play. Only the dated projection has it. */
  get firstContext(): number {
    return this.ofFirstPlay(FIRST_PLAY.context);
  }

  private nextSingle(): boolean {
    if (this.nextAt >= this.singlesAt + this.singles) return false;
    const word = this.words[this.nextAt++];
    this.track = word >>> 1;
    this.plays = 1;
    this.codes = CODES_OF_SINGLES;
    this.firstCode = word & 1;
    this.passed++;
    return true;
  }

  private ofFirstPlay(field: FIRST_PLAY): number {
    return this.words[this.singlesAt + this.singles + FIRST_PLAY.size * (this.passed - 1) + field];
  }
}
