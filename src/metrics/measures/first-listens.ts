import type { Timeline } from "../../engine/layout/timeline.js";
import { WordList } from "../../runtime/collections/word-list.js";
import type { TallyPlan } from "./plan.js";
import { Things } from "./things.js";

/** Finds a user's first listen of each track, or of each artist. */
export class FirstListens {
  private readonly things: Things;
  private readonly trackOrder: Int32Array | undefined;
  private readonly firsts = new WordList();

  constructor(of: "TRACK" | "ARTIST", plan: TallyPlan) {
    this.things = new Things(of === "TRACK" ? "TRACKS" : "ARTISTS", plan);
    this.trackOrder = of === "TRACK" ? undefined : plan.trackOrder;
  }

  /** The indexes of the first listens among the events before `to`. The array is reused. */
  find(timeline: Timeline, to: number): Int32Array {
    this.things.read(timeline, 0, to);
    // A thing's note is the place of its first listen in `firsts`, plus one.
    const { of, notes } = this.things;
    const firsts = this.firsts.clear();
    for (let index = 0; index < to; index++) {
      const thing = of[index];
      if (thing === 0 || !timeline.isListen(timeline.kind(index))) continue;
      if (notes[thing] === 0) {
        firsts.push(index);
        notes[thing] = firsts.length;
      } else if (this.winsTie(timeline, index, firsts.words[notes[thing] - 1])) {
        firsts.words[notes[thing] - 1] = index;
      }
    }
    const found = firsts.view();
    for (let at = 0; at < found.length; at++) notes[of[found[at]]] = 0;
    return found;
  }

  /** Of an artist's listens at one instant, that of the lowest track id is first, in whatever order they arrived. */
  private winsTie(timeline: Timeline, later: number, earlier: number): boolean {
    const { trackOrder } = this;
    return (
      trackOrder !== undefined &&
      timeline.intoWeek(later) === timeline.intoWeek(earlier) &&
      timeline.time(later) === timeline.time(earlier) &&
      trackOrder[timeline.track(later)] < trackOrder[timeline.track(earlier)]
    );
  }
}
