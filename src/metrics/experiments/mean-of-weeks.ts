import { Timeline } from "../../engine/layout/timeline.js";
import { WeekTotals } from "../../engine/layout/week-totals.js";
import { TIMELINES, weekTotals, type ProjectionOf } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { weekOf } from "../../runtime/calendar.js";
import { WeekSet } from "../coverage/week-set.js";
import type { TallyPlan } from "../measures/plan.js";
import { PRESENCE_MEASURES, TalliedPeriods } from "../measures/tallied-periods.js";
import { needsDetail, weeklyValue, type WeeklyRule } from "../trend/weekly-value.js";
import { WeeklyRecord, type SurfaceQuestion } from "../weeks/weekly-record.js";
import type { Window } from "./count-in-windows.js";
import { measureEach, narrowObserved, type ObservedUsers } from "./observed-users.js";

export interface MeanQuestion extends SurfaceQuestion {
  observedUsers: ObservedUsers;
  window: Window;
  /** From 1: only this one of the whole weeks since assignment. */
  nth: number | null;
}

/**
 * For each rule, a column of each user's mean over their `WholeWeeks`. NaN for a user with no value. `only` narrows a
 * model or a survey to some of the complete weeks.
 */
export const MEAN_OF_WEEKS = defineReducer(import.meta, {
  name: "mean of weeks",
  reads: ({ surface, rules }: MeanQuestion & { rules: (WeeklyRule & { only?: number[] })[] }) =>
    weekTotals(surface, rules.some(needsDetail)),
  narrow: narrowObserved,
  begin(question) {
    const { observedUsers, rules } = question;
    const weeks = new WholeWeeks(question);
    const record = new WeeklyRecord(weeks.complete, new WeekTotals());
    const values = rules.map((rule) =>
      weeklyValue(rule, rule.only ? new WeekSet(rule.only) : weeks.complete),
    );
    const means = emptyColumns(question, rules.length);
    return measureEach<"weeks">(observedUsers, means, new WeekTotals(), (position, totals) => {
      if (!weeks.find(position)) return;
      record.totals = totals;
      const user = observedUsers.users[position];
      for (let rule = 0; rule < values.length; rule++)
        means[rule][position] = values[rule](user, record, weeks.first, weeks.last, weeks.baseline);
    });
  },
});

/** The same for the zScores of any measures, whose plan is from `planPeriods`. */
export const MEAN_OF_Z_SCORES = defineReducer(import.meta, {
  name: "mean of zScores",
  reads: (): ProjectionOf<"timelines"> => TIMELINES,
  narrow: narrowObserved<MeanQuestion & { plan: TallyPlan }>,
  begin(question) {
    const { observedUsers, plan } = question;
    const weeks = new WholeWeeks(question);
    const record = new WeeklyRecord(weeks.complete, new TalliedPeriods(plan));
    const means = emptyColumns(question, plan.measures.length - PRESENCE_MEASURES);
    return measureEach<"timelines">(observedUsers, means, new Timeline(), (position, timeline) => {
      if (!weeks.find(position)) return;
      record.totals.read(timeline);
      means.forEach((column, measure) => {
        const baseline = record.baseline(weeks.baseline, measure);
        column[position] = record.zScore(weeks.first, measure, baseline, weeks.last);
      });
    });
  },
});

/**
 * The weeks that lie wholly within a user's window and before the end. Only the complete ones count. The baseline stays
 * that of the week of assignment: a rolling one would absorb the effect.
 */
class WholeWeeks {
  readonly complete: WeekSet;
  first = 0;
  last = 0;
  baseline = 0;

  constructor(private readonly question: MeanQuestion) {
    this.complete = new WeekSet(question.complete);
  }

  /** Moves to the user at a position, and returns whether they have any such week. */
  find(position: number): boolean {
    const { observedUsers, window, nth } = this.question;
    const assignedAt = observedUsers.assignedAt[position];
    if (Number.isNaN(assignedAt)) return false;
    const own = nth === null ? null : weekOf(assignedAt - 1) + nth;
    const end = Math.min(assignedAt + window.to, observedUsers.endsAt);
    // `| 0` keeps week numbers small integers, which are faster to loop over than floats.
    this.baseline = weekOf(assignedAt) | 0;
    this.first = Math.max(weekOf(assignedAt + window.from - 1) + 1, own ?? -Infinity) | 0;
    this.last = Math.min(this.complete.last, weekOf(end) - 1, own ?? Infinity) | 0;
    return this.complete.count(this.first, this.last) > 0;
  }
}

function emptyColumns({ observedUsers }: MeanQuestion, count: number): Float64Array[] {
  return Array.from({ length: count }, () => new Float64Array(observedUsers.users.length).fill(NaN));
}
