import { Timeline } from "../../engine/layout/timeline.js";
import { TIMELINES, type ProjectionOf } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { startOfWeek } from "../../runtime/calendar.js";
import { WeekSet } from "../coverage/week-set.js";
import type { TalliedMetric } from "../definitions/metric.js";
import type { TallyPlan } from "../measures/plan.js";
import { TalliedPeriods } from "../measures/tallied-periods.js";
import { normalizedWeek } from "../weeks/user-week.js";
import { WeeklyRecord, type Baseline } from "../weeks/weekly-record.js";

/** A metric in one week of one user. Only a measure that is no ratio has a baseline. */
export interface WeekFigures {
  value: number | null;
  baseline: Baseline | null;
  zScore: number | null;
  ratio: number | null;
}

export const NOT_NORMALIZED = { baseline: null, zScore: null, ratio: null };

interface Question {
  /** From `planPeriods`. */
  plan: TallyPlan;
  kind: TalliedMetric["kind"];
  complete: number[];
  /** By user. */
  weeksOf: Map<number, number[]>;
}

/** A function that gives a timeline's figures, by week. */
export function weekTallier({
  plan,
  kind,
  complete,
}: Question): (weeks: number[], timeline?: Timeline) => Map<number, WeekFigures> {
  const record = new WeeklyRecord(new WeekSet(complete), new TalliedPeriods(plan));
  const figuresOf = (week: number): WeekFigures => {
    if (kind === "ratio") {
      const per = record.total(week, 1);
      return { ...NOT_NORMALIZED, value: per > 0 ? record.total(week, 0) / per : null };
    }
    const own = normalizedWeek(record, week, 0);
    return kind === "normalized" ? { ...own, value: own.zScore } : own;
  };
  return (weeks, timeline = new Timeline()) => {
    record.totals.read(timeline, -Infinity, startOfWeek(weeks.reduce((a, b) => Math.max(a, b), 0) + 1));
    return new Map(weeks.map((week) => [week, figuresOf(week)]));
  };
}

/** The figures of those users who have events. */
export const TALLY_USER_WEEKS = defineReducer(import.meta, {
  name: "tally user weeks",
  reads: (): ProjectionOf<"timelines"> => TIMELINES,
  begin(question: Question) {
    const tally = weekTallier(question);
    const found: [number, Map<number, WeekFigures>][] = [];
    return {
      add: (user, timeline) => void found.push([user, tally(question.weeksOf.get(user) ?? [], timeline)]),
      end: () => found,
    };
  },
});
