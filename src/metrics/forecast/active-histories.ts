import { TIMELINES, type ProjectionOf } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";
import type { KeyBits } from "../../runtime/collections/key-set.js";
import { playsByTrack } from "../play-log/timed-plays.js";

/** A history that has a listen. Times are of its first and its last play. */
export interface ListenedHistory {
  track: number;
  plays: number;
  firstAt: number;
  lastAt: number;
}

/** Lists the histories with the given tracks that have both a listen and a play at or after `since`. */
export const ACTIVE_HISTORIES = defineReducer(import.meta, {
  name: "active histories",
  reads: (): ProjectionOf<"timelines"> => TIMELINES,
  begin({ tracks, since }: { tracks: KeyBits; since: number }) {
    const active: ListenedHistory[] = [];
    return {
      add(_, timeline) {
        if (timeline.indexAt(since) === timeline.length) return;
        for (const [track, plays] of playsByTrack(timeline, tracks)) {
          const lastAt = plays[plays.length - 1].at;
          if (lastAt >= since && plays.some(({ listened }) => listened))
            active.push({ track, plays: plays.length, firstAt: plays[0].at, lastAt });
        }
      },
      end: () => active,
    };
  },
});
