import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { Block, BlockWriter } from "../../src/engine/layout/block.js";
import { GAP_EDGES, gapBin } from "../../src/engine/layout/gaps.js";
import { spliceOf, spliceOfAll } from "../../src/engine/layout/splice.js";
import { TimelineWriter } from "../../src/engine/layout/timeline-writer.js";
import { Timeline } from "../../src/engine/layout/timeline.js";
import { EventColumns } from "../../src/store/events/event-columns.js";
import { range } from "../support/range.js";
import { DAY, MONDAY } from "../support/rows.js";

function columnsOf(events) {
  const columns = new EventColumns();
  columns.reset(events.length);
  for (const { properties, ...fields } of events) {
    for (const [field, value] of Object.entries(fields)) columns[field][columns.length] = value;
    columns.properties[columns.length++] = columns.positionOf(
      properties.map((value, at) => ({ name: at + 1, value })),
    );
  }
  return columns;
}

/** With `old`, the events replace those of its slices. */
function timelineOf(events, old = new Timeline(), slices = [{ from: -Infinity, to: Infinity }]) {
  const writer = new BlockWriter();
  new TimelineWriter().write(spliceOf(old, slices, columnsOf(events)), writer.run);
  writer.endUser(1);
  const timeline = new Timeline();
  timeline.open(new Block(writer.finish()), 0);
  return timeline;
}

function eventAt(timeline, index) {
  const kind = timeline.kind(index);
  return {
    at: timeline.time(index),
    track: timeline.track(index),
    name: timeline.nameOf(kind),
    context: timeline.contextOf(kind),
    msPlayed: timeline.msPlayed(index),
    isListen: Number(timeline.isListen(kind)),
    value: timeline.value(index),
    properties: range(10)
      .map((at) => timeline.propertyValue(timeline.propertyListOf(kind), at + 1))
      .filter(Boolean),
  };
}

const anyKey = fc.oneof(fc.nat(3), fc.nat(2 ** 30 - 1));
const anyTime = fc.oneof(
  fc.integer({ min: 0, max: 2e12 }),
  fc.nat(60).map((days) => MONDAY + days * DAY),
);
const anyEvents = fc
  .array(
    fc.record({
      at: anyTime,
      track: anyKey,
      name: fc.oneof(fc.constant(0), fc.nat(999)),
      context: anyKey,
      msPlayed: fc.integer({ min: -1, max: 2 ** 31 - 1 }),
      isListen: fc.nat(1),
      value: fc.oneof(fc.constant(NaN), fc.double({ noNaN: true })),
      properties: fc.array(
        anyKey.map((key) => key + 1),
        { maxLength: 3 },
      ),
    }),
    { minLength: 1, maxLength: 100, size: "max" },
  )
  .map((events) => events.sort((a, b) => a.at - b.at));

test("a timeline gives back any events exactly, and finds the first at or after any time", () => {
  fc.assert(
    fc.property(anyEvents, fc.oneof(anyTime, fc.constantFrom(-Infinity, Infinity)), (events, time) => {
      const timeline = timelineOf(events);
      expect(range(timeline.length).map((index) => eventAt(timeline, index))).toEqual(events);
      expect(timeline.indexAt(time)).toBe(events.filter(({ at }) => at < time).length);
    }),
    { seed: 1 },
  );
});

test("a timeline in which some slices are replaced says the same as one derived from all the events", () => {
  const said = (timeline) =>
    range(timeline.length).map((index) => ({
      ...eventAt(timeline, index),
      follows: [1, 2, 3].filter((surface) => timeline.following(surface)[timeline.kind(index)]),
    }));
  fc.assert(
    fc.property(
      anyEvents,
      anyEvents,
      fc.uniqueArray(anyTime, { minLength: 2, maxLength: 8 }),
      (before, others, times) => {
        times.sort((a, b) => a - b);
        const slices = range(times.length >> 1).map((slice) => ({
          from: times[2 * slice],
          to: times[2 * slice + 1],
        }));
        const isInSlice = ({ at }) => slices.some(({ from, to }) => at >= from && at <= to);
        const after = [...before.filter((event) => !isInSlice(event)), ...others.filter(isInSlice)].sort(
          (a, b) => a.at - b.at,
        );
        fc.pre(after.length > 0);
        const spliced = timelineOf(others.filter(isInSlice), timelineOf(before), slices);
        expect(said(spliced)).toEqual(said(timelineOf(after)));
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test("skips of one track in thousands of contexts, and its listens after them, take room in proportion", () => {
  const event = (index) => ({
    at: MONDAY + index,
    track: 1,
    name: 0,
    context: 1 + index,
    msPlayed: 5,
    value: NaN,
    properties: [],
  });
  const events = range(3000).map((index) => ({ ...event(index), isListen: Number(index >= 2000) }));
  const writer = new BlockWriter();
  new TimelineWriter().write(spliceOfAll(columnsOf(events)), writer.run);
  expect(writer.run.length).toBeLessThan(12 * events.length);
});

test("a user may have more kinds than fit in 16 bits, as with a session on every event", () => {
  const play = { track: 1, name: 0, context: 1, msPlayed: 5, isListen: 0, value: NaN };
  const events = range(70_001).map((index) => ({ ...play, at: MONDAY + index, properties: [index + 1] }));
  const timeline = timelineOf(events);
  for (const index of [0, 65_535, 65_536, 70_000]) expect(eventAt(timeline, index)).toEqual(events[index]);
});

test("a gap's bin is the number of edges that it has reached", () => {
  const nearEdges = [...GAP_EDGES].flatMap((edge) => [-1, 0, 1].map((off) => Math.ceil(1000 * edge) + off));
  const anyGap = fc.oneof(
    fc.constantFrom(0, ...nearEdges),
    fc.nat(2e5),
    fc.nat(),
    fc.integer({ min: 0, max: 2e12 }),
  );
  fc.assert(
    fc.property(anyGap, (gap) => gapBin(gap) === GAP_EDGES.filter((edge) => edge <= gap / 1000).length),
    { seed: 1, numRuns: 5000 },
  );
});
