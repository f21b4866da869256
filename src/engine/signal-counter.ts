import { PairNumbering } from "../runtime/collections/pair-numbering.js";
import { KNOWN_NAMES } from "../store/events/event-name.js";
import {
  DOWNSTREAM,
  LISTENS,
  LOVE,
  MEASURES,
  SIGNAL_EVENTS,
  SIGNALS,
  SKIPS,
  type EventClass,
} from "../store/events/signals.js";
import { Classifier, classTable } from "./classifier.js";
import type { Timeline } from "./layout/timeline.js";

// An event's *role* on a surface is the number of the signal that it gives there, or else one of the three below.
/** On the whole log, a listen that follows any surface gives two signals. */
const DOWNSTREAM_LISTEN = SIGNALS.length;
/** It is on the surface, but its name is in no signal. */
const NO_SIGNAL = SIGNALS.length + 1;
/** It is neither on the surface nor a signal that follows it. */
const ELSEWHERE = SIGNALS.length + 2;
const ROLES = SIGNALS.length + 3;

/** The events of each signal, and last every event on the surface. The known names' keys are their positions. */
const CLASSES: EventClass<number>[] = [
  ...SIGNALS.map((signal) => SIGNAL_EVENTS[signal]).map((events) => ({
    ...events,
    names: events.names.map((name) => KNOWN_NAMES.indexOf(name)),
  })),
  { names: null, listened: null, place: "ON" },
];

function roleOf(isIn: boolean[]): number {
  if (isIn[LISTENS] && isIn[DOWNSTREAM]) return DOWNSTREAM_LISTEN;
  const first = isIn.indexOf(true);
  return first < 0 ? ELSEWHERE : first < SIGNALS.length ? first : NO_SIGNAL;
}

const ROLE_TABLE = classTable(CLASSES, roleOf);

/** By role: the signal that it gives besides a listen or a skip, or -1. */
const REACTION = Int8Array.from({ length: ROLES }, (_, role) =>
  role === DOWNSTREAM_LISTEN ? DOWNSTREAM : role > SKIPS && role < SIGNALS.length ? role : -1,
);

/**
 * Counts all the signals of one surface at once, for the projections. A stretch of a timeline runs from one index up to
 * another.
 */
export class SignalCounter {
  private timeline!: Timeline;
  private readonly classifier: Classifier;
  private roleOfKind: Int32Array = new Int32Array();
  private readonly byRole = new Int32Array(ROLES);
  private readonly measures = new Int32Array(MEASURES);
  private readonly tracks = new PairNumbering();
  private rolesOfTracks = new Int32Array();

  constructor(surface: number) {
    this.classifier = new Classifier(surface, ROLE_TABLE);
  }

  open(timeline: Timeline): void {
    this.timeline = timeline;
    this.roleOfKind = this.classifier.classify(timeline);
  }

  /** Each measure's count. The array is reused. */
  count(from: number, to: number): Int32Array {
    const { timeline, roleOfKind, byRole } = this;
    for (let role = 0; role < ROLES; role++) byRole[role] = 0;
    for (let index = from; index < to; index++) byRole[roleOfKind[timeline.kind(index)]]++;
    return this.measuresOf(byRole, 0);
  }

  /** How many events of the stretch that was last counted are on the surface and give no signal. */
  get eventsWithoutSignal(): number {
    return this.byRole[NO_SIGNAL];
  }

  /** The signal that an event gives besides a listen or a skip, or -1. */
  reactionAt(index: number): number {
    return REACTION[this.roleOfKind[this.timeline.kind(index)]];
  }

  /** Visits each track that has a signal, with its count of each measure. The array is reused. */
  visitTracks(from: number, to: number, visit: (track: number, measures: Int32Array) => void): void {
    const { timeline, roleOfKind, tracks } = this;
    if (ROLES * (to - from) > this.rolesOfTracks.length)
      this.rolesOfTracks = new Int32Array(2 * ROLES * (to - from));
    const { rolesOfTracks } = this;
    tracks.reset(to - from);
    for (let index = from; index < to; index++) {
      const role = roleOfKind[timeline.kind(index)];
      if (role < NO_SIGNAL) rolesOfTracks[ROLES * tracks.numberOf(timeline.track(index), 0) + role]++;
    }
    for (let number = 0; number < tracks.size; number++)
      visit(tracks.firsts[number], this.measuresOf(rolesOfTracks, ROLES * number));
    rolesOfTracks.fill(0, 0, ROLES * tracks.size);
  }

  private measuresOf(byRole: Int32Array, start: number): Int32Array {
    const { measures } = this;
    const downstreamListens = byRole[start + DOWNSTREAM_LISTEN];
    let events = downstreamListens;
    for (let signal = 0; signal < SIGNALS.length; signal++)
      events += measures[signal] = byRole[start + signal];
    measures[LOVE] = events - measures[SKIPS];
    measures[LISTENS] += downstreamListens;
    measures[DOWNSTREAM] += downstreamListens;
    return measures;
  }
}
