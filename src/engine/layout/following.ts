import { DAY } from "../../runtime/calendar.js";
import { PairNumbering } from "../../runtime/collections/pair-numbering.js";
import type { EventColumns } from "../../store/events/event-columns.js";
import { NO_CONTEXT, NO_TRACK, PLAY } from "../../store/events/event.js";

const FOLLOWING_MS = 28 * DAY;

/** Where a track has been listened to is the key of one context, or one of these. */
const NOWHERE = -1;
const SEVERAL_PLACES = -2;

/** A track's discoveries are a linked list, which ends with this. */
const NONE = -1;

/**
 * Works out which surfaces each of a user's events follows. A play on a surface is a discovery unless the user has
 * listened to its track elsewhere before. The track's events outside that surface then follow it for 28 days.
 */
export class Following {
  private readonly tracks = new PairNumbering();
  /** By event: the number of its track. */
  private trackOf = new Int32Array();
  /** By track: where it has been listened to, and its first discovery that has not run out. */
  private listenedOn = new Int32Array();
  private firstDiscovery = new Int32Array();
  /** By discovery, which has the index of the play that opened it: when it runs out, and its track's next. */
  private endsAt = new Float64Array();
  private nextDiscovery = new Int32Array();

  /** `extend` adds a key to a list, and returns the longer list's number. The empty list is 0. */
  constructor(private readonly extend: (list: number, key: number) => number) {}

  /** Sets the list of the surfaces that each event follows. */
  derive(events: EventColumns, followed: Int32Array): void {
    const { length, at, track, context, isListen } = events;
    this.reset(length);
    const { listenedOn, trackOf } = this;
    for (let index = 0, judged = 0; index < length; index++) {
      // Plays at one instant are not before each other, so all are judged before any counts as heard.
      for (; judged < length && at[judged] === at[index]; judged++) this.judge(events, judged);
      followed[index] = track[index] === NO_TRACK ? 0 : this.surfacesFollowed(events, index);
      if (isListen[index] === 0) continue;
      const before = listenedOn[trackOf[index]];
      listenedOn[trackOf[index]] =
        before === NOWHERE || before === context[index] ? context[index] : SEVERAL_PLACES;
    }
  }

  /** Opens or renews a discovery, if the event is one. */
  private judge({ at, track, name, context }: EventColumns, index: number): void {
    const { listenedOn, firstDiscovery, nextDiscovery } = this;
    const own = (this.trackOf[index] = this.tracks.numberOf(track[index], 0));
    const surface = context[index];
    if (name[index] !== PLAY || surface === NO_CONTEXT) return;
    if (listenedOn[own] !== NOWHERE && listenedOn[own] !== surface) return;

    let discovery = firstDiscovery[own];
    let previous = NONE;
    for (; discovery !== NONE && context[discovery] !== surface; discovery = nextDiscovery[discovery])
      previous = discovery;
    if (discovery === NONE) {
      // At the end, so that the lists of a track's events share their beginnings.
      nextDiscovery[(discovery = index)] = NONE;
      if (previous === NONE) firstDiscovery[own] = index;
      else nextDiscovery[previous] = index;
    }
    this.endsAt[discovery] = at[index] + FOLLOWING_MS;
  }

  /**
   * The number of the list of surfaces that an event follows. On the way, it unlinks the track's discoveries that have
   * run out.
   */
  private surfacesFollowed({ at, context }: EventColumns, index: number): number {
    const { firstDiscovery, nextDiscovery, endsAt } = this;
    const own = this.trackOf[index];
    let list = 0;
    let previous = NONE;
    for (let discovery = firstDiscovery[own]; discovery !== NONE; discovery = nextDiscovery[discovery]) {
      if (at[index] < endsAt[discovery]) {
        if (context[discovery] !== context[index]) list = this.extend(list, context[discovery]);
        previous = discovery;
      } else if (previous === NONE) firstDiscovery[own] = nextDiscovery[discovery];
      else nextDiscovery[previous] = nextDiscovery[discovery];
    }
    return list;
  }

  private reset(events: number): void {
    if (events > this.trackOf.length) {
      for (const column of ["trackOf", "listenedOn", "firstDiscovery", "nextDiscovery"] as const)
        this[column] = new Int32Array(2 * events);
      this.endsAt = new Float64Array(2 * events);
    }
    this.tracks.reset(events);
    this.listenedOn.fill(NOWHERE, 0, events);
    this.firstDiscovery.fill(NONE, 0, events);
  }
}
