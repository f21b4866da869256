import { hasKey, type KeyBits } from "../../runtime/collections/key-set.js";
import { WordList } from "../../runtime/collections/word-list.js";

/** Who counts in each week of a series, and who is to be told who came. */
export interface Attendance {
  /** For each week, the only users who count, or null for all. Left out, all count in every week. */
  admitted?: (KeyBits | null)[];
  /** Whether to list who has a part in each week. */
  listsTurnout: boolean;
}

/** For one week: those who were active in it and have a value, and the others who have a part in it. */
export interface WeekTurnout {
  contributors: Int32Array;
  others: Int32Array;
}

/** Keeps the attendance of a series within a reducer. Weeks are told by their position in the series. */
export class Roll {
  /** Whether all count and nobody asks who came, so that it need not be called. */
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
