import { startOfWeek } from "../../store/calendar.js";
import type { Slice } from "../../store/changes/write-changes.js";
import { EventColumns } from "../../store/events/event-columns.js";
import { unpackEvents, type PackedEvents } from "../../store/events/read-log.js";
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

/** Replaces a slice of each of some timelines, and derives them again. */
export function patch({ slices, events, blockOfSlice, blocks }: PatchTask): Patched {
  const oldBlocks = blocks.map((buffer) => new Block(buffer));
  const block = new BlockWriter();
  const writer = new TimelineWriter();
  const difference = emptyTotals();
  const [old, empty] = [new Timeline(), new Timeline()];
  const spliced = new EventColumns();
  const nothing = new EventColumns();

  let next = 0;
  function patchNext(inSlice: EventColumns): void {
    const { user, from, to } = slices[next];
    const oldBlock = blockOfSlice[next] < 0 ? undefined : oldBlocks[blockOfSlice[next]];
    const position = oldBlock?.find(user) ?? -1;
    const hasOld = oldBlock !== undefined && position >= 0 && !oldBlock.isEmptyAt(position);
    if (hasOld) old.open(oldBlock, position);
    const timeline = hasOld ? old : empty;
    addTimeline(difference, timeline, -1);

    spliced.reset(timeline.length + inSlice.length);
    const setOfKind = Array.from({ length: timeline.kinds }, (_, kind) =>
      spliced.positionOf(timeline.propertiesOf(kind)),
    );
    appendTimeline(spliced, timeline, setOfKind, 0, timeline.indexAt(from));
    appendColumns(spliced, inSlice);
    appendTimeline(spliced, timeline, setOfKind, timeline.indexAt(to + 1), timeline.length);
    writer.write(spliced, block.run);
    block.endUser(user);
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
    old.open(written, position);
    addTimeline(difference, old, 1);
  }
  return { timelines, difference };
}

function appendTimeline(
  events: EventColumns,
  timeline: Timeline,
  setOfKind: number[],
  from: number,
  to: number,
): void {
  for (let index = from, place = timeline.placeOf(from); index < to; place++) {
    const monday = startOfWeek(timeline.weekAt(place));
    for (const end = Math.min(to, timeline.endOfWeek(place)); index < end; index++) {
      const kind = timeline.kind(index);
      const row = events.length++;
      events.at[row] = monday + timeline.intoWeek(index);
      events.track[row] = timeline.track(index);
      events.name[row] = timeline.nameOf(kind);
      events.context[row] = timeline.contextOf(kind);
      events.msPlayed[row] = timeline.msPlayed(index);
      events.isListen[row] = +timeline.isListen(kind);
      events.value[row] = timeline.value(index);
      events.properties[row] = setOfKind[kind];
    }
  }
}

function appendColumns(events: EventColumns, more: EventColumns): void {
  for (const column of ["at", "track", "name", "context", "msPlayed", "isListen", "value"] as const)
    events[column].set(more[column].subarray(0, more.length), events.length);
  const positions = new Map<number, number>();
  for (let index = 0; index < more.length; index++) {
    const set = more.properties[index];
    const position = positions.get(set) ?? events.positionOf(more.propertySets[set]);
    positions.set(set, position);
    events.properties[events.length++] = position;
  }
}
