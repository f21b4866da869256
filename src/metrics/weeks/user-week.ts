import { orNull } from "../../stats/inference/moments.js";
import { LOVE, SIGNALS, type Signal } from "../../store/events/signals.js";
import type { Surface } from "./surface.js";
import type { Baseline, WeeklyRecord } from "./weekly-record.js";

/** A week in which a user has a signal on a surface. */
export interface UserWeek {
  user: number;
  surface: Surface;
  record: WeeklyRecord;
  week: number;
}

export type SignalCounts = Record<
  "listens" | "skips" | "saves" | "playlistAdds" | "artistViews" | "albumViews" | "downstream",
  number
>;

interface Normalized {
  value: number;
  baseline: Baseline | null;
  zScore: number | null;
  ratio: number | null;
}

/** Names counts that come in the order of `SIGNALS`. */
export function nameCounts(counts: Iterable<number>): SignalCounts {
  const [listens, skips, saves, playlistAdds, artistViews, albumViews, downstream] = counts;
  return { listens, skips, saves, playlistAdds, artistViews, albumViews, downstream };
}

export function countsOf({ record, week }: UserWeek): SignalCounts {
  return nameCounts(SIGNALS.map((_, signal) => record.total(week, signal)));
}

export function loveOf({ record, week }: UserWeek): { max: number; sum: number } {
  return { max: record.highest(week, LOVE), sum: record.total(week, LOVE) };
}

export function normalized({ record, week }: UserWeek, name: Signal): Normalized {
  const signal = SIGNALS.indexOf(name);
  const value = record.total(week, signal);
  const baseline = record.baseline(week, signal);
  return {
    value,
    baseline,
    zScore: orNull(record.zScore(week, signal, baseline)),
    ratio: baseline && record.isComplete(week) ? (value + 1) / (baseline.mean + 1) : null,
  };
}
