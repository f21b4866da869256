import { WeekTotals } from "../../engine/layout/week-totals.js";
import { weekTotals } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { weekOf } from "../../runtime/calendar.js";
import { clusterOfWeek, type GoalCentres } from "../goals/goal-model.js";
import { measureEach, narrowObserved, type ObservedPart } from "./observed-part.js";

/** How far back a user's goal is looked for: as far as a baseline goes. */
const GOAL_WEEKS = 8;

/**
 * One column: each user's commonest cluster before the week of assignment, and of several the latest. A later goal
 * may be an effect. Those who have no such week get the number of clusters.
 */
export const EARLIER_GOAL = defineReducer(import.meta, {
  name: "earlier goal",
  reads: (question: { surface: number; cohort: ObservedPart; model: GoalCentres }) =>
    weekTotals(question.surface, false),
  narrow: narrowObserved,
  begin({ cohort, model }) {
    const clusters = new Float64Array(cohort.users.length).fill(model.centres.length);
    return measureEach<"weeks">(cohort, [clusters], new WeekTotals(), (position, totals) => {
      const assigned = weekOf(cohort.assignedAt[position]);
      const votes = new Array<number>(model.centres.length + 1).fill(0);
      for (let week = assigned - GOAL_WEEKS; week < assigned; week++) {
        const cluster = clusterOfWeek(model, totals, week);
        if (cluster !== null && ++votes[cluster] >= votes[clusters[position]]) clusters[position] = cluster;
      }
    });
  },
});
