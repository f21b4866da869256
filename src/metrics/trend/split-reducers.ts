import { TIMELINES, weekTotals, type ProjectionOf } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import { WordList } from "../../runtime/collections/word-list.js";
import { WHOLE_LOG } from "../../store/events/signals.js";
import { earlierGoals } from "../goals/earlier-goal.js";
import type { GoalCentres } from "../goals/goal-features.js";
import type { PropertyCondition } from "../measures/plan.js";
import { addRun } from "./user-parts.js";

/** The runs of each user's earlier goal, for periods that lie in these weeks. */
export const GOAL_RUNS = defineReducer(import.meta, {
  name: "goal runs",
  reads: (question: { surface: number; weeks: number[]; model: GoalCentres }) =>
    weekTotals(question.surface, false),
  begin({ weeks, model }) {
    const runs = new WordList();
    return {
      add(user, totals) {
        const goals = weeks.map(earlierGoals(model, totals));
        goals.forEach((goal, position) => {
          if (goals.at(position + 1) !== goal) addRun(runs, user, position + 1, goal);
        });
      },
      end: () => runs.view(),
    };
  },
});

interface ValuesQuestion {
  property: number;
  /** Only the values that pass these. */
  conditions: PropertyCondition[];
  surface: number;
  /** The span of time. */
  start: number;
  end: number;
  /** It stops looking once it has found more than this many. */
  most: number;
}

/** The keys of the values that a property has in the events that are on a surface or follow it. */
export const VALUES_IN_USE = defineReducer(import.meta, {
  name: "values in use",
  reads: (): ProjectionOf<"timelines"> => TIMELINES,
  begin({ property, conditions, surface, start, end, most }: ValuesQuestion) {
    const found = new Set<number>();
    const isNew = (value: number): boolean =>
      value !== 0 &&
      !found.has(value) &&
      found.size <= most &&
      conditions.every(({ values, isIn }) => values.includes(value) === isIn);
    return {
      add(_, timeline) {
        const valueOf = (kind: number): number =>
          timeline.propertyValue(timeline.propertyListOf(kind), property);
        // Soon no user has a value that is new, and then their events need not be read.
        let kind = 0;
        while (kind < timeline.kinds && !isNew(valueOf(kind))) kind++;
        if (kind === timeline.kinds) return;
        const follows = timeline.following(surface);
        for (let index = timeline.indexAt(start), to = timeline.indexAt(end); index < to; index++) {
          const own = timeline.kind(index);
          const isPlaced = surface === WHOLE_LOG || timeline.contextOf(own) === surface || follows[own] === 1;
          if (isPlaced && isNew(valueOf(own))) found.add(valueOf(own));
        }
      },
      end: () => [...found],
    };
  },
});
