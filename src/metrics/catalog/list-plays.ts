import { TIMELINES, type ProjectionOf } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";

export interface ListedPlay {
  /** Milliseconds since 1970. */
  at: number;
  /** `NOT_GIVEN` if the play has no duration. */
  msPlayed: number;
  listened: boolean;
  /** The context's key, or `NO_CONTEXT`. */
  context: number;
}

interface PlaysWanted {
  track: number;
  /** The page starts at this time, after `passed` plays that have just that time. */
  from: number;
  passed: number;
  size: number;
  /** One task lists no further users once it has more plays than this. */
  most: number;
}

/** A page of each user's history with one track. */
export const LIST_PLAYS = defineReducer(import.meta, {
  name: "list plays",
  reads: (): ProjectionOf<"timelines"> => TIMELINES,
  begin({ track, from, passed, size, most }: PlaysWanted) {
    const pages: [user: number, plays: ListedPlay[]][] = [];
    let total = 0;
    return {
      add(user, timeline) {
        if (total > most) return;
        const plays: ListedPlay[] = [];
        let ties = 0;
        for (let index = timeline.indexAt(from); index < timeline.length && plays.length < size; index++) {
          const kind = timeline.kind(index);
          if (timeline.track(index) !== track || !timeline.isPlay(kind)) continue;
          const at = timeline.time(index);
          if (at === from && ties++ < passed) continue;
          const [listened, context] = [timeline.isListen(kind), timeline.contextOf(kind)];
          plays.push({ at, msPlayed: timeline.msPlayed(index), listened, context });
        }
        pages.push([user, plays]);
        total += plays.length;
      },
      end: () => pages,
    };
  },
});
