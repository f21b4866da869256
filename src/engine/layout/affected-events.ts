import { EventColumns } from "../../store/events/event-columns.js";
import type { Splice } from "./splice.js";

/**
 * Touched tracks are marked in a small table, by the last 12 bits of their keys. Other tracks with the same bits are
 * derived again too, which does no harm.
 */
const TRACK_BITS = 2 ** 12 - 1;

/**
 * The events whose facts a splice may change: the new ones, and those of the tracks that it adds or removes, since
 * discovery never crosses tracks. They have only the columns that `Following` reads.
 */
export class AffectedEvents {
  readonly events = new EventColumns();
  /** For each: its index after the splice, and where it comes from. */
  readonly indexes: number[] = [];
  readonly sources: { isNew: boolean; index: number }[] = [];
  private readonly isTouched = new Uint8Array(TRACK_BITS + 1);

  gather(splice: Splice): void {
    const { old, events: added, pieces } = splice;
    const { isTouched, indexes, sources, events } = this;
    this.markTracks(splice);
    indexes.length = sources.length = 0;
    for (const { isNew, from, to, start } of pieces) {
      for (let index = from; index < to; index++) {
        if (!isNew && isTouched[old.track(index) & TRACK_BITS] === 0) continue;
        indexes.push(start + index - from);
        sources.push({ isNew, index });
      }
    }

    events.reset(sources.length);
    for (const { isNew, index } of sources) {
      const kind = isNew ? 0 : old.kind(index);
      const row = events.length++;
      events.at[row] = isNew ? added.at[index] : old.time(index);
      events.track[row] = isNew ? added.track[index] : old.track(index);
      events.name[row] = isNew ? added.name[index] : old.nameOf(kind);
      events.context[row] = isNew ? added.context[index] : old.contextOf(kind);
      events.isListen[row] = isNew ? added.isListen[index] : +old.isListen(kind);
    }
  }

  private markTracks({ old, events, pieces }: Splice): void {
    const { isTouched } = this;
    isTouched.fill(0);
    for (let index = 0; index < events.length; index++) isTouched[events.track[index] & TRACK_BITS] = 1;
    let next = 0;
    for (const { from, to } of [
      ...pieces.filter(({ isNew }) => !isNew),
      { from: old.length, to: old.length },
    ]) {
      for (; next < from; next++) isTouched[old.track(next) & TRACK_BITS] = 1;
      next = to;
    }
  }
}
