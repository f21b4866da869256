import { TIMELINES, type ProjectionOf } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";

/** An event's context or its name, called after the table that holds the keys. */
export type Facet = "contexts" | "event_names";

/** For each key of a facet, the number of users whose events have it. */
export const COUNT_USAGE = defineReducer(import.meta, {
  name: "count usage",
  reads: (): ProjectionOf<"timelines"> => TIMELINES,
  begin(facet: Facet) {
    const usersOf = new Map<number, number>();
    const own = new Set<number>();
    let isUsed = new Uint8Array();
    return {
      add(_, timeline) {
        if (timeline.kinds > isUsed.length) isUsed = new Uint8Array(2 * timeline.kinds);
        for (let index = 0; index < timeline.length; index++) isUsed[timeline.kind(index)] = 1;
        for (let kind = 0; kind < timeline.kinds; kind++)
          if (isUsed[kind]) own.add(facet === "contexts" ? timeline.contextOf(kind) : timeline.nameOf(kind));
        for (const key of own) usersOf.set(key, (usersOf.get(key) ?? 0) + 1);
        own.clear();
        isUsed.fill(0, 0, timeline.kinds);
      },
      end: () => usersOf,
    };
  },
});

/** The times of the first and the last event; infinite if there is none. */
export const FIND_ENDS = defineReducer(import.meta, {
  name: "find ends",
  reads: (): ProjectionOf<"timelines"> => TIMELINES,
  begin() {
    const ends = { first: Infinity, last: -Infinity };
    return {
      add(_, timeline) {
        ends.first = Math.min(ends.first, timeline.time(0));
        ends.last = Math.max(ends.last, timeline.time(timeline.length - 1));
      },
      end: () => ends,
    };
  },
});
