import type { Slice } from "../../store/changes/write-changes.js";
import { EventColumns } from "../../store/events/event-columns.js";
import { unpackEvents, type PackedEvents } from "../../store/events/unpack-events.js";
import { Block, BlockWriter } from "../layout/block.js";
import { TimelineWriter } from "../layout/timeline-writer.js";
import { Timeline } from "../layout/timeline.js";
import { addTimeline, emptyTotals, type LogTotals } from "../log-totals.js";

export interface PatchTask {
  /** Of distinct users, in order of key. */
  slices: readonly Slice[];
  /** What those slices hold now. */
  events: PackedEvents;
  /** The timelines as they were: for each slice, a position in `blocks`, or -1 if there is none to start from. */
  blockOfSlice: number[];
  blocks: SharedArrayBuffer[];
}

export interface Patched {
  /** The new timelines of the slices' users. */
  timelines: SharedArrayBuffer;
  /** Their totals, less those of the timelines that they started from. */
  difference: LogTotals;
}

/** Replaces a slice of each of some timelines. */
export function patch({ slices, events, blockOfSlice, blocks }: PatchTask): Patched {
  const oldBlocks = blocks.map((buffer) => new Block(buffer));
  const block = new BlockWriter();
  const writer = new TimelineWriter();
  const difference = emptyTotals();
  const [cursor, empty] = [new Timeline(), new Timeline()];
  const nothing = new EventColumns();

  let next = 0;
  function patchNext(events: EventColumns): void {
    const slice = slices[next];
    const oldBlock = blockOfSlice[next] < 0 ? undefined : oldBlocks[blockOfSlice[next]];
    const position = oldBlock?.find(slice.user) ?? -1;
    const hasOld = oldBlock !== undefined && position >= 0 && !oldBlock.isEmptyAt(position);
    if (hasOld) cursor.open(oldBlock, position);
    const old = hasOld ? cursor : empty;
    addTimeline(difference, old, -1, slice);
    writer.splice({ old, from: old.indexAt(slice.from), to: old.indexAt(slice.to + 1), events }, block.run);
    block.endUser(slice.user);
    next++;
  }

  unpackEvents(events, (user, inSlice) => {
    while (slices[next].user < user) patchNext(nothing);
    patchNext(inSlice);
  });
  while (next < slices.length) patchNext(nothing);

  const timelines = block.finish();
  const written = new Block(timelines);
  for (let position = 0; position < slices.length; position++) {
    if (written.isEmptyAt(position)) continue;
    cursor.open(written, position);
    addTimeline(difference, cursor, 1, slices[position]);
  }
  return { timelines, difference };
}
