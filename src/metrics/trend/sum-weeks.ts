import type { WeekTotals } from "../../engine/layout/week-totals.js";
import { weekTotals } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { Moments, type MomentSums } from "../../stats/inference/moments.js";
import { WeekSet } from "../coverage/week-set.js";
import { AUDIENCE_WEEKS } from "../weeks/audience.js";
import { Roll, type Attendance, type WeekTurnout } from "../weeks/roll.js";
import { WeeklyRecord, type SurfaceQuestion, type WeekSpan } from "../weeks/weekly-record.js";
import { BUILT_IN_METRICS, type WeekFigure } from "./built-in-metrics.js";
import { figureOf, needsDetail, weeklyValue, type WeeklyRule, type WeeklyValue } from "./weekly-value.js";

interface TrendSums extends SurfaceQuestion, WeekSpan, Attendance {
  rule: WeeklyRule;
}

/** For each week of a trend: the moments of its audience's values, and how many of the audience have a signal in it. */
export const SUM_WEEKS = defineReducer(import.meta, {
  name: "sum weeks",
  reads: ({ surface, rule }: TrendSums) => weekTotals(surface, needsDetail(rule)),
  begin: (question) => new WeekSums(question),
});

/**
 * A metric that is a figure of a week's totals takes a fast path: only active weeks are visited, and the zeros of the
 * idle members are added at the end, by their number. Any other metric is worked out for each member in each week.
 */
class WeekSums {
  private readonly first: number;
  private readonly last: number;
  private readonly roll: Roll;
  private readonly record: WeeklyRecord;
  private readonly moments: Moments[];
  private readonly active: Int32Array;
  private readonly figure: WeekFigure | undefined;
  private readonly per: WeekFigure | undefined;
  private readonly ownValue: WeeklyValue | undefined;
  /** How much each week's audience is larger than the one before. The running sum is the audience's size. */
  private readonly growth: Int32Array;

  constructor(question: TrendSums) {
    const { first, last, rule, complete } = question;
    const weeks = Array.from({ length: last - first + 1 }, (_, position) => first + position);
    [this.first, this.last] = [first, last];
    this.roll = new Roll(question, weeks.length);
    this.record = new WeeklyRecord(new WeekSet(complete));
    this.moments = weeks.map(() => new Moments());
    this.active = new Int32Array(weeks.length);
    this.growth = new Int32Array(weeks.length + 1);
    this.figure = figureOf(rule);
    this.per = BUILT_IN_METRICS[rule.metric.builtIn].per?.weekly;
    if (!this.figure) this.ownValue = weeklyValue(rule, new WeekSet(weeks));
  }

  add(user: number, totals: WeekTotals): void {
    const { first, last, roll, figure, per } = this;
    this.record.totals = totals;
    for (let stay = 0, next = first; stay < totals.stays; stay++) {
      const joins = Math.max(next, totals.firstWeekOfStay(stay));
      const leaves = Math.min(totals.lastWeekOfStay(stay) + AUDIENCE_WEEKS, last);
      if (joins > leaves) continue;
      this.addMember(user, joins, leaves);
      next = leaves + 1;
    }
    for (let place = totals.seek(first); place < totals.length && totals.week(place) <= last; place++) {
      const position = totals.week(place) - first;
      if (!roll.isOpenToAll && !roll.admits(user, position)) continue;
      this.active[position]++;
      if (figure) this.moments[position].add(figure(totals, place), per ? per(totals, place) : 0);
    }
  }

  end(): { moments: MomentSums[]; active: Int32Array; turnouts: WeekTurnout[] } {
    let audience = 0;
    this.moments.forEach((moments, position) => {
      if (this.figure) moments.addZeros((audience += this.growth[position]) - this.active[position]);
    });
    const moments = this.moments.map(({ sums }) => sums);
    return { moments, active: this.active, turnouts: this.roll.turnouts };
  }

  /** The user is in the audience of the weeks from `joins` to `leaves`. */
  private addMember(user: number, joins: number, leaves: number): void {
    const { first, roll, record, ownValue, growth } = this;
    if (!ownValue && roll.isOpenToAll) {
      growth[joins - first]++;
      growth[leaves + 1 - first]--;
      return;
    }
    for (let week = joins, position = joins - first; week <= leaves; week++, position++) {
      if (!roll.admits(user, position)) continue;
      const value = ownValue ? ownValue(user, record, week, week, week) : 0;
      const hasValue = !Number.isNaN(value);
      if (ownValue && hasValue) this.moments[position].add(value);
      growth[position]++;
      growth[position + 1]--;
      if (roll.isOpenToAll) continue;
      const isActive = record.totals.find(week) >= 0;
      if (hasValue || isActive) roll.note(user, position, hasValue && isActive);
    }
  }
}
