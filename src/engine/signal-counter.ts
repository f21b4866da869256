import { DAY } from "../runtime/calendar.js";
import { countBits } from "../runtime/collections/bit-strings.js";
import { PairNumbering } from "../runtime/collections/pair-numbering.js";
import { KNOWN_NAMES } from "../store/events/event-name.js";
import { DOWNSTREAM, LISTENS, LOVE, MEASURES, SIGNALS, SKIPS, WHOLE_LOG } from "../store/events/signals.js";
import type { Timeline } from "./layout/timeline.js";

// An event's *role* on a surface is the number of the signal that it gives there, or else one of the three below.
/** On the whole log, a listen that follows any surface gives two signals. */
const DOWNSTREAM_LISTEN = SIGNALS.length;
/** It is on the surface, but its name is in no signal. */
const NO_SIGNAL = SIGNALS.length + 1;
/** It is neither on the surface nor a signal that follows it. */
const ELSEWHERE = SIGNALS.length + 2;
const ROLES = SIGNALS.length + 3;

/** By role. A listen that only follows the surface was played elsewhere. */
const IS_PLAY = Uint8Array.from({ length: ROLES }, (_, role) =>
  Number(role === LISTENS || role === SKIPS || role === DOWNSTREAM_LISTEN),
);

/** Stands for all names but the known ones. */
const OTHER_NAME = KNOWN_NAMES.length;

/** Only on the whole log is an event both on a surface and following one. */
function roleOf(name: number, isListen: boolean, isOn: boolean, isFollowing: boolean): number {
  // `KNOWN_NAMES` and `SIGNALS` run in the same order from a skipped play on, so a name's signal is `SKIPS + name`.
  const own = name === OTHER_NAME ? NO_SIGNAL : isListen ? LISTENS : SKIPS + name;
  if (isOn) return own === LISTENS && isFollowing ? DOWNSTREAM_LISTEN : own;
  if (!isFollowing || own === SKIPS || own === NO_SIGNAL) return ELSEWHERE;
  return own === LISTENS ? DOWNSTREAM : own;
}

/** The results of `roleOf`, by an index whose bits are its arguments. A lookup takes half the time of calling it. */
const ROLE_TABLE = Uint8Array.from({ length: 8 * (OTHER_NAME + 1) }, (_, digits) =>
  roleOf(digits >> 3, (digits & 4) > 0, (digits & 2) > 0, (digits & 1) > 0),
);

/** By role: the signal that it gives besides a listen or a skip, or -1. */
const REACTION = Int8Array.from({ length: ROLES }, (_, role) =>
  role === DOWNSTREAM_LISTEN ? DOWNSTREAM : role > SKIPS && role < SIGNALS.length ? role : -1,
);

/** Counts the signals of one surface in stretches of a timeline. A stretch runs from one index up to another. */
export class SignalCounter {
  private timeline!: Timeline;
  private roleOfKind = new Uint8Array();
  private readonly byRole = new Int32Array(ROLES);
  private readonly measures = new Int32Array(MEASURES);
  private readonly tracks = new PairNumbering();
  private rolesOfTracks = new Int32Array();

  constructor(private readonly surface: number) {}

  open(timeline: Timeline): void {
    this.timeline = timeline;
    if (timeline.kinds > this.roleOfKind.length) this.roleOfKind = new Uint8Array(2 * timeline.kinds);
    const { surface, roleOfKind } = this;
    const follows = surface === WHOLE_LOG ? null : timeline.following(surface);
    for (let kind = 0; kind < timeline.kinds; kind++) {
      const name = Math.min(timeline.nameOf(kind), OTHER_NAME);
      const isOn = follows ? +(timeline.contextOf(kind) === surface) : 1;
      const isFollowing = follows ? follows[kind] : +timeline.followsAny(kind);
      roleOfKind[kind] = ROLE_TABLE[8 * name + 4 * +timeline.isListen(kind) + 2 * isOn + isFollowing];
    }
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

  /** The number of days, in UTC, that have a play on the surface. */
  daysPlayed(from: number, to: number): number {
    const { timeline, roleOfKind } = this;
    let days = 0;
    for (let index = from, place = timeline.placeOf(from); index < to; place++) {
      let weekdays = 0;
      for (const end = Math.min(to, timeline.endOfWeek(place)); index < end; index++)
        weekdays |= IS_PLAY[roleOfKind[timeline.kind(index)]] << (timeline.intoWeek(index) / DAY);
      days += countBits(weekdays);
    }
    return days;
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
