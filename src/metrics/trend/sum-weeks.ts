import type { WeekTotals } from "../../engine/layout/week-totals.js";
import { weekTotals } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { Moments, type MomentSums } from "../../stats/inference/moments.js";
import { LISTENS, SKIPS } from "../../store/events/signals.js";
import { WeekSet } from "../coverage/week-set.js";
import { AUDIENCE_WEEKS } from "../weeks/audience.js";
import { Roll, type Attendance, type WeekTurnout } from "../weeks/roll.js";
import type { SurfaceQuestion } from "../weeks/surface-question.js";
import { WeeklyRecord, type WeekSpan } from "../weeks/weekly-record.js";
import {
  figureOf,
  needsDetail,
  weeklyValue,
  type Figure,
  type WeeklyRule,
  type WeeklyValue,
} from "./weekly-value.js";

export interface TrendSums extends SurfaceQuestion, WeekSpan {
  rule: WeeklyRule | { kind: "SKIP_RATE" };
}

/** For each week of a trend: the moments of its audience's values, and how many of the audience have a signal in it. */
export const SUM_WEEKS = defineReducer(import.meta, {
  name: "sum weeks",
  reads: ({ surface, rule }: TrendSums & Attendance) => weekTotals(surface, needsDetail(rule)),
  begin: (question) => new WeekSums(question),
});

const skipsOf: Figure = (totals, place) => totals.total(place, SKIPS);
const playsOf: Figure = (totals, place) => totals.total(place, SKIPS) + totals.total(place, LISTENS);

class WeekSums {
  private readonly first: number;
  private readonly last: number;
  private readonly roll: Roll;
  private readonly record: WeeklyRecord;
  private readonly moments: Moments[];
  private readonly active: Int32Array;
  /** A metric is either a figure of each active week, perhaps per another, and 0 when idle; or has a value of its own. */
  private readonly figure: Figure | undefined;
  private readonly per: Figure | undefined;
  private readonly ownValue: WeeklyValue | undefined;
  /** For a figure: by how many each week's audience is larger than the last one's. */
  private readonly growth: Int32Array;

  constructor(question: TrendSums & Attendance) {
    const { first, last, rule, complete } = question;
    const weeks = Array.from({ length: last - first + 1 }, (_, position) => first + position);
    [this.first, this.last] = [first, last];
    this.roll = new Roll(question, weeks.length);
    this.record = new WeeklyRecord(new WeekSet(complete));
    this.moments = weeks.map(() => new Moments());
    this.active = new Int32Array(weeks.length);
    this.growth = new Int32Array(weeks.length + 1);
    if (rule.kind === "SKIP_RATE") [this.figure, this.per] = [skipsOf, playsOf];
    else if (!(this.figure = figureOf(rule))) this.ownValue = weeklyValue(rule, new WeekSet(weeks));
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
    return {
      moments: this.moments.map(({ sums }) => sums),
      active: this.active,
      turnouts: this.roll.turnouts,
    };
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
