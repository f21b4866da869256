import { PLAY } from "../store/events/event.js";
import { WHOLE_LOG, type EventClass } from "../store/events/signals.js";
import type { Timeline } from "./layout/timeline.js";

/** What decides an event's classes besides its name. Together they make a number below `TRAITS`. */
const IS_FOLLOWING = 1;
const IS_ON = 2;
const IS_LISTEN = 4;
const TRAITS = 8;

/** On the whole log every event is on the surface, and it follows if it follows any. */
function isOfClass({ names, listened, place }: EventClass<number>, name: number, traits: number): boolean {
  const places = { ON: IS_ON, FOLLOWING: IS_FOLLOWING, ON_OR_FOLLOWING: IS_ON | IS_FOLLOWING }[place];
  const hasOutcome = listened === null || (name === PLAY && listened === (traits & IS_LISTEN) > 0);
  return (names?.includes(name) ?? true) && hasOutcome && (traits & places) > 0;
}

/** A code for every combination of a name and traits. */
export interface ClassTable {
  codes: Int32Array;
  /** Stands for every name from it on, since no class lists those. */
  otherName: number;
  readsFollowing: boolean;
}

/** Names are keys. `encode` is told whether an event is in each class, and gives the number that stands for that. */
export function classTable(classes: EventClass<number>[], encode: (isIn: boolean[]) => number): ClassTable {
  const otherName = 1 + Math.max(PLAY, ...classes.flatMap(({ names }) => names ?? []));
  const codes = Int32Array.from({ length: TRAITS * (otherName + 1) }, (_, index) =>
    encode(classes.map((one) => isOfClass(one, Math.floor(index / TRAITS), index % TRAITS))),
  );
  return {
    codes,
    otherName,
    readsFollowing: codes.some((code, index) => code !== codes[index ^ IS_FOLLOWING]),
  };
}

/** Tells which of some classes the kinds of a timeline are in, on one surface, by one lookup for each kind. */
export class Classifier {
  private codeOfKind = new Int32Array();

  constructor(
    private readonly surface: number,
    private readonly table: ClassTable,
  ) {}

  /** Each kind's code. The array is reused. */
  classify(timeline: Timeline): Int32Array {
    const { kinds } = timeline;
    if (kinds > this.codeOfKind.length) this.codeOfKind = new Int32Array(2 * kinds);
    const { surface, codeOfKind } = this;
    const { codes, otherName, readsFollowing } = this.table;
    const isWholeLog = surface === WHOLE_LOG;
    const follows = isWholeLog || !readsFollowing ? null : timeline.following(surface);
    for (let kind = 0; kind < kinds; kind++) {
      const isOn = isWholeLog ? 1 : +(timeline.contextOf(kind) === surface);
      const isFollowing = follows ? follows[kind] : +timeline.followsAny(kind);
      const traits = IS_LISTEN * +timeline.isListen(kind) + IS_ON * isOn + IS_FOLLOWING * isFollowing;
      codeOfKind[kind] = codes[TRAITS * Math.min(timeline.nameOf(kind), otherName) + traits];
    }
    return codeOfKind;
  }
}
