import { WeekTotals } from "../../engine/layout/week-totals.js";
import { weekTotals } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { weekOf } from "../../runtime/calendar.js";
import { clusterOfWeek, type GoalCentres } from "../goals/goal-features.js";
import { measureEach, narrowObserved, type ObservedUsers } from "./observed-users.js";

/** How far back a user's goal is looked for: as far as a baseline goes. */
const GOAL_WEEKS = 8;

/**
 * Gives one column: each user's commonest cluster in the weeks before that of their assignment, since a later goal
 * may be an effect of the variant. In a tie the latest wins. A user with no such week gets the number after the last
 * cluster's.
 */
export const EARLIER_GOAL = defineReducer(import.meta, {
  name: "earlier goal",
  reads: (question: { surface: number; observedUsers: ObservedUsers; model: GoalCentres }) =>
    weekTotals(question.surface, false),
  narrow: narrowObserved,
  begin({ observedUsers, model }) {
    const clusters = new Float64Array(observedUsers.users.length).fill(model.centres.length);
    return measureEach<"weeks">(observedUsers, [clusters], new WeekTotals(), (position, totals) => {
      const assigned = weekOf(observedUsers.assignedAt[position]);
      const votes = new Array<number>(model.centres.length + 1).fill(0);
      for (let week = assigned - GOAL_WEEKS; week < assigned; week++) {
        const cluster = clusterOfWeek(model, totals, week);
        if (cluster !== null && ++votes[cluster] >= votes[clusters[position]]) clusters[position] = cluster;
      }
    });
  },
});
