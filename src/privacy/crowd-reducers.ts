import { histories } from "../engine/projections.js";
import { defineReducer } from "../engine/reducer.js";
import type { CountedQuestion } from "../metrics/exposure/counted-histories.js";
import { HistoryChooser, NO_GROUP, projectionFor } from "../metrics/exposure/history-choice.js";
import { isCounted } from "../metrics/exposure/range.js";
import type { GridQuestion } from "../metrics/reliability/fill-grid.js";
import { Grid } from "../metrics/reliability/grid.js";
import { hasKey } from "../runtime/collections/key-set.js";
import { WordList } from "../runtime/collections/word-list.js";
import { Crowds } from "./crowds.js";
import { FEWEST_USERS } from "./rule.js";

/** Pairs of a numbered thing and one of its users. The columns run in step. */
export interface Members {
  things: Int32Array;
  users: Int32Array;
}

/** For each cell of a grid, enough of its users to tell whether it has enough. */
export const USERS_OF_CELLS = defineReducer(import.meta, {
  name: "users of cells",
  reads: ({ tracks }: GridQuestion) => histories(tracks ? "all" : "repeated"),
  begin({ shape, tracks }) {
    const grid = new Grid(shape);
    const crowds = new Crowds(grid.cells);
    const members = new MemberList();
    let current = 0;
    const join = (cell: number): void => {
      if (crowds.add(cell, current)) members.add(cell, current);
    };
    return {
      add(user, history) {
        current = user;
        // Every history begins in cell 0, and a single play goes no further.
        if (tracks === null) join(0);
        while (tracks !== null && crowds.size(0) < FEWEST_USERS ? history.next() : history.nextRepeated())
          if (tracks === null || hasKey(tracks, history.track)) grid.visit(history, join);
      },
      end: () => members.columns,
    };
  },
});

export interface CrowdQuestion extends CountedQuestion {
  /** Whether the things are tracks, by key. Otherwise all histories are of thing 0, and all its users are listed. */
  byTrack: boolean;
}

/** Those who have a counted history. */
export const COUNTED_USERS = defineReducer(import.meta, {
  name: "counted users",
  reads: ({ choice, range }: CrowdQuestion) => projectionFor(choice, isCounted(range, 1)),
  begin({ choice, range, byTrack }) {
    const chooser = new HistoryChooser(choice);
    const members = new MemberList();
    return {
      add(user, history) {
        chooser.openUser(user);
        while (isCounted(range, 1) ? history.next() : history.nextRepeated()) {
          if (!isCounted(range, history.plays) || chooser.groupOf(history) === NO_GROUP) continue;
          members.add(byTrack ? history.track : 0, user);
          if (!byTrack) return;
        }
      },
      end: () => members.columns,
    };
  },
});

class MemberList {
  private readonly things = new WordList();
  private readonly users = new WordList();

  get columns(): Members {
    return { things: this.things.view(), users: this.users.view() };
  }

  add(thing: number, user: number): void {
    this.things.push(thing);
    this.users.push(user);
  }
}
