import { WeekTotals } from "../../engine/layout/week-totals.js";
import { weekTotals } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { WeekSet } from "../coverage/week-set.js";
import type { Attendance } from "../weeks/roll.js";
import { WeeklyRecord, type SurfaceQuestion } from "../weeks/weekly-record.js";
import { PeriodSums, type SumsQuestion } from "./period-sums.js";
import { figureIn, needsDetail, weeklyValue, type WeeklyRule } from "./weekly-value.js";

type Question = SumsQuestion & SurfaceQuestion & Attendance & { rule: WeeklyRule };

/** The sums of a weekly trend whose metric can be read from the projection of weeks. */
export const SUM_WEEKS = defineReducer(import.meta, {
  name: "sum weeks",
  reads: ({ surface, rule }: Question) => weekTotals(surface, needsDetail(rule)),
  begin(question) {
    const { first, last, rule } = question;
    const record = new WeeklyRecord(new WeekSet(question.complete), new WeekTotals());
    const weeks = Array.from({ length: last - first + 1 }, (_, position) => first + position);
    const valueOf = weeklyValue(rule, new WeekSet(weeks));
    const figures = rule.kind === "figure" ? rule : undefined;
    const sums = new PeriodSums(question, {
      isActive: (week) => record.totals.find(week) >= 0,
      ownValue: figures ? undefined : (user, week) => valueOf(user, record, week, week, week),
    });
    return {
      add(user, totals) {
        record.totals = totals;
        sums.openUser(user);
        for (let stay = 0; stay < totals.stays; stay++)
          sums.addStay(totals.firstWeekOfStay(stay), totals.lastWeekOfStay(stay));
        for (let place = totals.seek(first); place < totals.length && totals.week(place) <= last; place++) {
          const cell = sums.cellOf(totals.week(place));
          if (cell < 0) continue;
          sums.addActive(cell);
          if (!figures) continue;
          const { figure, per } = figures;
          sums.addValue(cell, 0, figureIn(totals, place, figure), per ? figureIn(totals, place, per) : 0);
        }
      },
      end: () => sums.end(),
    };
  },
});
