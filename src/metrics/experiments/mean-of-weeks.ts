import { WeekTotals } from "../../engine/layout/week-totals.js";
import { weekTotals } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { weekOf } from "../../runtime/calendar.js";
import { WeekSet } from "../coverage/week-set.js";
import { needsDetail, weeklyValue, type WeeklyRule } from "../trend/weekly-value.js";
import { WeeklyRecord, type SurfaceQuestion } from "../weeks/weekly-record.js";
import { measureEach, narrowObserved, type ObservedUsers } from "./observed-users.js";

interface MeanQuestion extends SurfaceQuestion {
  observedUsers: ObservedUsers;
  rules: WeeklyRule[];
  nth: number | null;
}

/**
 * For each rule, each user's mean over the complete weeks that lie wholly between their assignment and the
 * end, or just the `nth` of those weeks (from 1). NaN for a user with no value. The baseline stays that of the
 * week of assignment: a rolling one would absorb the effect.
 */
export const MEAN_OF_WEEKS = defineReducer(import.meta, {
  name: "mean of weeks",
  reads: ({ surface, rules }: MeanQuestion) => weekTotals(surface, rules.some(needsDetail)),
  narrow: narrowObserved,
  begin({ observedUsers, rules, nth, complete: completeWeeks }) {
    const complete = new WeekSet(completeWeeks);
    const record = new WeeklyRecord(complete);
    const values = rules.map((rule) => weeklyValue(rule, complete));
    const means = rules.map(() => new Float64Array(observedUsers.users.length).fill(NaN));
    // `| 0` keeps week numbers small integers, which are faster to loop over than floats.
    const lastWeek = Math.min(complete.last, weekOf(observedUsers.endsAt) - 1) | 0;
    return measureEach<"weeks">(observedUsers, means, new WeekTotals(), (position, totals) => {
      const assignedAt = observedUsers.assignedAt[position];
      if (Number.isNaN(assignedAt)) return;
      const baselineWeek = weekOf(assignedAt) | 0;
      const first = (weekOf(assignedAt - 1) | 0) + (nth ?? 1);
      const last = nth === null ? lastWeek : Math.min(first, lastWeek);
      if (complete.count(first, last) === 0) return;
      record.totals = totals;
      const user = observedUsers.users[position];
      for (let rule = 0; rule < values.length; rule++)
        means[rule][position] = values[rule](user, record, first, last, baselineWeek);
    });
  },
});
