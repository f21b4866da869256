import { TIMELINES, type ProjectionOf } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";

/** How much something is used. */
export interface Usage {
  events: number;
  users: number;
}

/** What events have: their contexts, their names, and the values of their properties. */
export type Facet = "context" | "name" | "property";

/** The usage of each key of a facet. */
export const COUNT_USAGE = defineReducer(import.meta, {
  name: "count usage",
  reads: (): ProjectionOf<"timelines"> => TIMELINES,
  begin(facet: Facet) {
    const usage = new Map<number, Usage & { lastUser: number }>();
    let eventsOfKind = new Int32Array();
    function count(key: number, user: number, events: number): void {
      let used = usage.get(key);
      if (!used) usage.set(key, (used = { events: 0, users: 0, lastUser: 0 }));
      used.events += events;
      used.users += +(used.lastUser !== user);
      used.lastUser = user;
    }
    return {
      add(user, timeline) {
        if (timeline.kinds > eventsOfKind.length) eventsOfKind = new Int32Array(2 * timeline.kinds);
        for (let index = 0; index < timeline.length; index++) eventsOfKind[timeline.kind(index)]++;
        for (let kind = 0; kind < timeline.kinds; eventsOfKind[kind++] = 0) {
          if (facet === "property") for (const key of timeline.propertiesOf(kind)) count(key, user, eventsOfKind[kind]);
          else count(facet === "name" ? timeline.nameOf(kind) : timeline.contextOf(kind), user, eventsOfKind[kind]);
        }
      },
      end: (): Map<number, Usage> => usage,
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
