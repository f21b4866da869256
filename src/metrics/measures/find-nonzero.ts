import { TIMELINES, type ProjectionOf } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import type { TallyPlan } from "./plan.js";
import { Tallier } from "./tallier.js";

/** Whether a plan's one measure is other than 0 for any user, over all time. */
export const FIND_NONZERO = defineReducer(import.meta, {
  name: "find nonzero",
  reads: (): ProjectionOf<"timelines"> => TIMELINES,
  begin(plan: TallyPlan) {
    const tallier = new Tallier(plan);
    const value = new Float64Array(1);
    return {
      add(_, timeline) {
        if (value[0] !== 0) return;
        tallier.open(timeline, 0, timeline.length);
        tallier.tally(0, timeline.length, value, 0);
      },
      end: () => value[0] !== 0,
    };
  },
});
