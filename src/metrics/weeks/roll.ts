import { hasKey, type KeyBits } from "../../runtime/collections/key-set.js";
import { WordList } from "../../runtime/collections/word-list.js";

/** Which users count in each week of a series, and whether the reducer is to list them. */
export interface Attendance {
  /** For each week, the only users who count, or null for all. Left out, all count in every week. */
  admitted?: (KeyBits | null)[];
  /** Whether to give each week's `WeekTurnout`, from which a public key's figures are judged safe to show. */
  listsTurnout: boolean;
}

/**
 * The users behind one week's figure. Contributors were active in it and have a value; the others lack one of those.
 */
export interface WeekTurnout {
  contributors: Int32Array;
  others: Int32Array;
}

/**
 * Applies an `Attendance` within a reducer, and collects the turnouts. A week is given by its position in the series.
 */
export class Roll {
  /** Whether everyone counts and no turnout is wanted, so that a reducer can skip `admits` and `note`. */
  readonly isOpenToAll: boolean;
  private readonly lists: { contributors: WordList; others: WordList }[];

  constructor(
    private readonly attendance: Attendance,
    weeks: number,
  ) {
    this.isOpenToAll = !attendance.admitted && !attendance.listsTurnout;
    this.lists = Array.from({ length: attendance.listsTurnout ? weeks : 0 }, () => ({
      contributors: new WordList(),
      others: new WordList(),
    }));
  }

  get turnouts(): WeekTurnout[] {
    return this.lists.map(({ contributors, others }) => ({
      contributors: contributors.view(),
      others: others.view(),
    }));
  }

  admits(user: number, position: number): boolean {
    const admitted = this.attendance.admitted?.[position];
    return !admitted || hasKey(admitted, user);
  }

  note(user: number, position: number, contributes: boolean): void {
    this.lists.at(position)?.[contributes ? "contributors" : "others"].push(user);
  }
}
