import { weekTotals } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { WordList } from "../../runtime/collections/word-list.js";
import { Roll, type Attendance } from "../weeks/roll.js";
import type { WeekSpan } from "../weeks/weekly-record.js";
import { nearestCluster, type GoalCentres, goalCounts } from "./goal-features.js";

/** Lists each user-week that has a cluster as five numbers: its user, and then its `GoalCounts`. */
export const LIST_GOAL_WEEKS = defineReducer(import.meta, {
  name: "list goal weeks",
  reads: (surface: number) => weekTotals(surface, false),
  begin() {
    const weeks = new WordList();
    return {
      add(user, totals) {
        for (let place = 0; place < totals.length; place++) {
          const counts = goalCounts(totals, place);
          if (!counts) continue;
          weeks.push(user);
          for (const count of counts) weeks.push(count);
        }
      },
      end: () => weeks.view(),
    };
  },
});

export interface GoalTally extends WeekSpan {
  surface: number;
  model: GoalCentres;
}

/** For each week of a span, counts the user-weeks in each cluster. */
export const TALLY_GOALS = defineReducer(import.meta, {
  name: "tally goals",
  reads: ({ surface }: GoalTally & Attendance) => weekTotals(surface, false),
  begin(question) {
    const { first, last, model } = question;
    const roll = new Roll(question, last - first + 1);
    const tallies = Array.from({ length: last - first + 1 }, () => model.centres.map(() => 0));
    return {
      add(user, totals) {
        for (let place = totals.seek(first), end = totals.seek(last + 1); place < end; place++) {
          const counts = goalCounts(totals, place);
          const position = totals.week(place) - first;
          if (!counts || !roll.admits(user, position)) continue;
          roll.note(user, position, true);
          tallies[position][nearestCluster(model, counts)]++;
        }
      },
      end: () => ({ tallies, turnouts: roll.turnouts }),
    };
  },
});
