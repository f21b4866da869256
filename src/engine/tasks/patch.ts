import type { Slice } from "../../store/events/changes/write-changes.js";
import { EventColumns } from "../../store/events/event-columns.js";
import { unpackEvents, type PackedEvents } from "../../store/events/unpack-events.js";
import { Block, BlockWriter } from "../layout/block.js";
import { spliceOf } from "../layout/splice.js";
import { TimelineWriter } from "../layout/timeline-writer.js";
import { Timeline, timelineIn } from "../layout/timeline.js";
import { addTimeline, emptyTotals, type LogTotals } from "../log-totals.js";

export interface UserToPatch {
  user: number;
  /** In order, and apart. */
  slices: Slice[];
  /** The position in `blocks` of the one that has their timeline so far, or -1 if there is none to start from. */
  block: number;
}

export interface PatchTask {
  /** In order of key. */
  users: UserToPatch[];
  /** What their slices hold now. */
  events: PackedEvents;
  blocks: SharedArrayBuffer[];
}

export interface Patched {
  /** The users' new timelines. */
  timelines: SharedArrayBuffer;
  /** Their totals, less those of the timelines that they started from. */
  difference: LogTotals;
}

const NO_EVENTS = new EventColumns();

/** Replaces some slices of some timelines. */
export function patch({ users, events, blocks }: PatchTask): Patched {
  const oldBlocks = blocks.map((buffer) => new Block(buffer));
  const block = new BlockWriter();
  const writer = new TimelineWriter();
  const difference = emptyTotals();
  const count = (timeline: Timeline, sign: 1 | -1, { slices }: UserToPatch): void =>
    addTimeline(difference, timeline, sign, { from: slices[0].from, to: slices[slices.length - 1].to });

  let next = 0;
  function patchNext(inSlices: EventColumns): void {
    const changed = users[next++];
    const old = timelineIn(changed.block < 0 ? undefined : oldBlocks[changed.block], changed.user);
    count(old, -1, changed);
    writer.write(spliceOf(old, changed.slices, inSlices), block.run);
    block.endUser(changed.user);
  }
  unpackEvents(events, (user, inSlices) => {
    while (users[next].user < user) patchNext(NO_EVENTS);
    patchNext(inSlices);
  });
  while (next < users.length) patchNext(NO_EVENTS);

  const patched = new Block(block.finish());
  for (const changed of users) count(timelineIn(patched, changed.user), 1, changed);
  return { timelines: patched.buffer, difference };
}
