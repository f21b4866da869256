import type { Timeline } from "../../engine/layout/timeline.js";
import type { TallyPlan } from "./plan.js";
import { Things } from "./things.js";

/** Finds a user's first listen of each track, or of each artist. */
export class FirstListens {
  private readonly things: Things;
  private listens = new Int32Array();

  constructor(
    of: "TRACK" | "ARTIST",
    private readonly plan: TallyPlan,
  ) {
    this.things = new Things(of === "TRACK" ? "TRACKS" : "ARTISTS", plan);
  }

  /** Calls `visit` with the index of each first listen among the events before `to`. */
  visit(timeline: Timeline, to: number, visit: (index: number) => void): void {
    if (to > this.listens.length) this.listens = new Int32Array(2 * to);
    const { listens } = this;
    let count = 0;
    for (let index = 0; index < to; index++) {
      listens[count] = index;
      count += +timeline.isListen(timeline.kind(index));
    }
    this.things.read(timeline, listens, count);
    // A thing's note is the index of its first listen, plus one.
    const { of, notes } = this.things;
    for (let at = 0; at < count; at++) {
      const first = notes[of[at]] - 1;
      if (first < 0 || this.winsTie(timeline, listens[at], first)) notes[of[at]] = listens[at] + 1;
    }
    notes[0] = 0;
    for (let at = 0; at < count; at++) {
      if (notes[of[at]] !== listens[at] + 1) continue;
      notes[of[at]] = 0;
      visit(listens[at]);
    }
  }

  /** Of listens at one instant, the lowest track id is first and then the lowest context, in whatever order they arrived. */
  private winsTie(timeline: Timeline, later: number, earlier: number): boolean {
    if (
      timeline.intoWeek(later) !== timeline.intoWeek(earlier) ||
      timeline.time(later) !== timeline.time(earlier)
    )
      return false;
    const { trackOrder = [], contextOrder = [] } = this.plan;
    const [track, other] = [timeline.track(later), timeline.track(earlier)];
    if (track !== other) return trackOrder[track] < trackOrder[other];
    return (
      contextOrder[timeline.contextOf(timeline.kind(later))] <
      contextOrder[timeline.contextOf(timeline.kind(earlier))]
    );
  }
}
