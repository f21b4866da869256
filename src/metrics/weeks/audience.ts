import { weekTotals } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";

/** Someone is in a surface's audience for 28 days after using it. */
export const AUDIENCE_WEEKS = 4;

/** Lists those who used a surface in the 28 days before a week. */
export const AUDIENCE_BEFORE = defineReducer(import.meta, {
  name: "audience before",
  reads: (question: { surface: number; week: number }) => weekTotals(question.surface, false),
  begin({ week }) {
    const users: number[] = [];
    return {
      add(user, totals) {
        let stay = 0;
        while (stay < totals.stays && totals.lastWeekOfStay(stay) < week - AUDIENCE_WEEKS) stay++;
        if (stay < totals.stays && totals.firstWeekOfStay(stay) < week) users.push(user);
      },
      end: () => users,
    };
  },
});
