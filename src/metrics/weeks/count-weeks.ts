import { weekTotals } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import type { WeekSpan } from "./weekly-record.js";

/** Counts the user-weeks within a span. */
export const COUNT_WEEKS = defineReducer(import.meta, {
  name: "count weeks",
  reads: (question: { surface: number; span: WeekSpan }) => weekTotals(question.surface, false),
  begin({ span }) {
    let weeks = 0;
    return {
      add(_, totals) {
        weeks += totals.seek(span.last + 1) - totals.seek(span.first);
      },
      end: () => weeks,
    };
  },
});
