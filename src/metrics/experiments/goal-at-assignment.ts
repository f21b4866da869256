import { WeekTotals } from "../../engine/layout/week-totals.js";
import { weekTotals } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { weekOf } from "../../runtime/calendar.js";
import { earlierGoals } from "../goals/earlier-goal.js";
import type { GoalCentres } from "../goals/goal-features.js";
import { measureEach, narrowObserved, type ObservedUsers } from "./observed-users.js";

/** Gives one column: each user's goal before their assignment, since a later one may be an effect of the variant. */
export const GOAL_AT_ASSIGNMENT = defineReducer(import.meta, {
  name: "goal at assignment",
  reads: (question: { surface: number; observedUsers: ObservedUsers; model: GoalCentres }) =>
    weekTotals(question.surface, false),
  narrow: narrowObserved,
  begin({ observedUsers, model }) {
    const clusters = new Float64Array(observedUsers.users.length);
    return measureEach<"weeks">(observedUsers, [clusters], new WeekTotals(), (position, totals) => {
      clusters[position] = earlierGoals(model, totals)(weekOf(observedUsers.assignedAt[position]));
    });
  },
});
