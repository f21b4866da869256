import type { WeekTotals } from "../../engine/layout/week-totals.js";
import { LISTENS, LOVE, SIGNALS, SKIPS, type Signal } from "../../store/events/signals.js";
import type { METRIC_NAMES } from "../../store/experiments/definition.js";

export type MetricName = (typeof METRIC_NAMES)[number];

/** Reads a number from one of a user's active weeks, given by its place among them. An idle week counts as 0. */
export type WeekFigure = (totals: WeekTotals, place: number) => number;

/** Stands in place of a signal's number, to count the days that have a play. */
export const DAYS_PLAYED = -1;

interface BuiltInMetric {
  /** What the schema says of it. */
  description: string;
  /** A user's value in one week: a figure of their totals, the satisfaction model's prediction, or their answer. */
  weekly: WeekFigure | "model" | "survey";
  /** Whether it needs the detailed projection of weeks, which alone has `highest` and `daysPlayed`. */
  detailed?: boolean;
  /** What an experiment counts from each user's assignment on. Without it, it takes the mean of their whole weeks. */
  count?: number;
  /** Makes a metric that has a `count` a ratio of two sums over all users. This is the denominator. */
  per?: { weekly: WeekFigure; counts: number[] };
  /** For an experiment whose definition does not say which way is better. */
  lowerIsBetter?: boolean;
}

/**
 * Every metric of trends and experiments. To add one, define it here and put its name in `METRIC_NAMES`. Worker
 * threads are sent a metric's name and look it up here, so this file must import little.
 */
export const BUILT_IN_METRICS: Record<MetricName, BuiltInMetric> = {
  LISTENS: signal("LISTENS", "Plays of 30 seconds or more on the surface."),
  SKIPS: { ...signal("SKIPS", "Shorter plays on the surface."), lowerIsBetter: true },
  SAVES: reaction("SAVES", "Saves"),
  PLAYLIST_ADDS: reaction("PLAYLIST_ADDS", "Playlist adds"),
  ARTIST_VIEWS: reaction("ARTIST_VIEWS", "Artist page views"),
  ALBUM_VIEWS: reaction("ALBUM_VIEWS", "Album page views"),
  DOWNSTREAM: signal(
    "DOWNSTREAM",
    "Listens elsewhere within 28 days of discovering the track on the surface.",
  ),
  ACTIVE_DAYS: {
    description: "The days, in UTC, with a listen or a skip.",
    weekly: (totals, place) => totals.daysPlayed(place),
    detailed: true,
    count: DAYS_PLAYED,
  },
  SKIP_RATE: {
    ...signal("SKIPS", "All skips over all plays, so a user counts by their plays."),
    per: {
      weekly: (totals, place) => totals.total(place, SKIPS) + totals.total(place, LISTENS),
      counts: [SKIPS, LISTENS],
    },
    lowerIsBetter: true,
  },
  MAX_LOVE: {
    description: "The love of a week's most loved track.",
    weekly: (totals, place) => totals.highest(place, LOVE),
    detailed: true,
  },
  SUM_LOVE: { description: "A week's total love.", weekly: (totals, place) => totals.total(place, LOVE) },
  SATISFACTION: { description: "A complete week's predicted satisfaction.", weekly: "model", detailed: true },
  SURVEYED_SATISFACTION: { description: "What users answered about a week.", weekly: "survey" },
};

/** The descriptions of these metrics, by name. */
export function describeMetrics<Name extends MetricName>(names: readonly Name[]): Record<Name, string> {
  const described = names.map((name) => [name, BUILT_IN_METRICS[name].description]);
  return Object.fromEntries(described) as Record<Name, string>;
}

function signal(name: Signal, description: string): BuiltInMetric {
  const count = SIGNALS.indexOf(name);
  return { description, weekly: (totals, place) => totals.total(place, count), count };
}

function reaction(name: Signal, events: string): BuiltInMetric {
  return signal(name, `${events} on the surface, or within 28 days of discovering the track there.`);
}
