import { TIMELINES, type ProjectionOf } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import type { TallyPlan } from "./plan.js";
import { Tallier } from "./tallier.js";

/** For each measure of a plan, whether it is other than 0 for any user, over all time. */
export const FIND_NONZERO = defineReducer(import.meta, {
  name: "find nonzero",
  reads: (): ProjectionOf<"timelines"> => TIMELINES,
  begin(plan: TallyPlan) {
    const tallier = new Tallier(plan);
    const values = new Float64Array(tallier.width);
    const found = plan.measures.map(() => false);
    return {
      add(_, timeline) {
        if (!found.includes(false)) return;
        tallier.open(timeline, 0, timeline.length);
        tallier.tally(0, timeline.length, values, 0);
        values.forEach((value, measure) => (found[measure] ||= value !== 0));
      },
      end: () => found,
    };
  },
});
