import { isDeepStrictEqual } from "node:util";
import { LISTENS, LOVE, SIGNAL_EVENTS, SIGNALS, SKIPS, type EventClass } from "../../store/events/signals.js";
import type { EventFilter, Measure, Tally } from "../../store/metrics/definition.js";

/** A measure in the general form that the built-in ones need too: it tallies the events in any of several classes. */
export interface Tallying extends Omit<EventFilter, keyof EventClass> {
  /** `MOST_OF_A_TRACK` is the most events that one track has. */
  tally: Tally | "MOST_OF_A_TRACK";
  property: string | null;
  classes: EventClass[];
}

export function tallying(tally: Tallying["tally"], ...classes: EventClass[]): Tallying {
  return { tally, property: null, classes, firstListen: null, properties: null, tracks: null };
}

export function tallyingOf({ tally, property, events }: Measure): Tallying {
  const { names, listened, place, ...conditions } = events;
  const own = { names, listened: conditions.firstListen ? true : listened, place };
  return { tally, property, classes: [own], ...conditions };
}

const PLAYS: EventClass = { names: ["play"], listened: null, place: "ON" };
export const SIGNAL_CLASSES: EventClass[] = SIGNALS.map((signal) => SIGNAL_EVENTS[signal]);
/** The events that count towards a track's love. */
export const LOVED = SIGNAL_CLASSES.filter((_, signal) => signal !== SKIPS);

/** How a measure is read from the projection of weeks: the sum of some totals, or the highest count of one track. */
export type WeekFigure = { totals: number[] } | { highest: number };

const PROJECTED: [Tallying, WeekFigure][] = [
  ...SIGNAL_CLASSES.map((events, signal): [Tallying, WeekFigure] => [
    tallying("COUNT", events),
    { totals: [signal] },
  ]),
  [tallying("COUNT", PLAYS), { totals: [LISTENS, SKIPS] }],
  [tallying("COUNT", ...LOVED), { totals: [LOVE] }],
  [tallying("MOST_OF_A_TRACK", ...LOVED), { highest: LOVE }],
];

/** The engine keeps the weekly values of the measures that are asked for all day, whoever defines them. */
export function weekFigureOf(measure: Tallying): WeekFigure | undefined {
  return PROJECTED.find(([projected]) => isDeepStrictEqual(projected, measure))?.[1];
}

/** The number of the signal that a measure counts, or -1 if it is anything else. */
export function signalOf(measure: Tallying): number {
  return SIGNAL_CLASSES.findIndex((events) => isDeepStrictEqual(tallying("COUNT", events), measure));
}
