import type { Timeline } from "../../engine/layout/timeline.js";
import { hasKey, type KeyBits } from "../../runtime/collections/key-set.js";

export interface TimedPlay {
  /** Milliseconds since 1970. */
  at: number;
  listened: boolean;
}

/** A user's plays of the given tracks, or else of all tracks, by track key. */
export function playsByTrack(timeline: Timeline, tracks?: KeyBits): Map<number, TimedPlay[]> {
  const byTrack = new Map<number, TimedPlay[]>();
  for (let index = 0; index < timeline.length; index++) {
    if (tracks && !hasKey(tracks, timeline.track(index))) continue;
    const kind = timeline.kind(index);
    if (!timeline.isPlay(kind)) continue;
    const play = { at: timeline.time(index), listened: timeline.isListen(kind) };
    if (!byTrack.get(timeline.track(index))?.push(play)) byTrack.set(timeline.track(index), [play]);
  }
  return byTrack;
}
