import type { Interval } from "../../stats/interval.js";
import { Moments, summarise } from "../../stats/moments.js";
import { selectUsers, type Maybe } from "../../store/filters.js";
import type { KeySet } from "../../store/key-set.js";
import type { Reader } from "../../store/reader.js";
import { badInput } from "../../store/reprise-error.js";
import { LISTENS, SKIPS } from "../../store/rollups/signals.js";
import { TOTALS } from "../../store/rollups/user-weeks.js";
import { readCoverage } from "../coverage/coverage.js";
import { WeekSet } from "../coverage/week-set.js";
import { findSurface, scanTimelines, type Surface } from "../weeks/surface.js";
import { AUDIENCE_WEEKS, type Timeline } from "../weeks/timeline.js";
import {
  describeWeek,
  seriesWeeks,
  type Admits,
  type SeriesQuestion,
  type SeriesWeek,
} from "../weeks/week-range.js";
import { readWeeklyActiveDays } from "./active-days.js";
import { parseMetric, type Metric, type MetricInput } from "./metric.js";
import { weeklyValue } from "./weekly-value.js";

export interface TrendQuestion extends SeriesQuestion {
  metric: MetricInput;
  surface?: Maybe<string>;
}

export interface TrendPoint extends SeriesWeek {
  users: number;
  activeUsers: number;
  mean: number | null;
  interval: Interval | null;
}

type AddWeek = (moments: Moments, user: number, timeline: Timeline, week: number) => void;

/**
 * A metric's mean over each week's audience: those who used the surface in that week or the 28 days before. Its idle
 * members count, or driving users away would raise the mean. Those long gone do not, or a steady service would sink.
 */
export async function trend(reader: Reader, question: TrendQuestion): Promise<TrendPoint[]> {
  const metric = parseMetric(question.metric, "metric");
  const weeks = await seriesWeeks(reader, question);
  const coverage = await readCoverage(reader);
  const asked = await findSurface(reader, question.surface);
  const surface = metric.wholeLog ? await findSurface(reader, null) : asked;
  const users = await selectUsers(reader, question.users);
  const { admits } = question;
  const adder = await adderOf(reader, surface, metric, users, new WeekSet(weeks));
  const addWeek = admits ? admitting(adder, admits) : adder;
  if (weeks.length === 0) return [];

  const [first, last] = [weeks[0], weeks[weeks.length - 1]];
  const moments = weeks.map(() => new Moments());
  const active = new Int32Array(weeks.length);
  await scanTimelines(reader, surface, users, (user, timeline) => {
    const end = timeline.seek(last + 1);
    let week = first;
    for (let at = timeline.seek(first - AUDIENCE_WEEKS); at < end; at += TOTALS.size) {
      const activeWeek = timeline.words[at + TOTALS.week];
      if (activeWeek >= first && (!admits || admits(user, activeWeek, false))) active[activeWeek - first]++;
      const leaves = Math.min(activeWeek + AUDIENCE_WEEKS, last);
      for (week = Math.max(week, activeWeek); week <= leaves; week++)
        addWeek(moments[week - first], user, timeline, week);
    }
  });

  return weeks.map((week, index) => {
    const estimate = metric.kind === "SKIP_RATE" ? moments[index].ratio() : moments[index].mean();
    return {
      ...describeWeek(coverage, week),
      users: estimate.n,
      activeUsers: active[index],
      ...summarise(estimate),
    };
  });
}

function admitting(addWeek: AddWeek, admits: Admits): AddWeek {
  const probe = new Moments();
  return (moments, user, timeline, week) => {
    const before = probe.n;
    addWeek(probe, user, timeline, week);
    if (probe.n > before && admits(user, week, timeline.find(week) >= 0))
      addWeek(moments, user, timeline, week);
  };
}

async function adderOf(
  reader: Reader,
  surface: Surface,
  metric: Metric,
  users: KeySet | null,
  weeks: WeekSet,
): Promise<AddWeek> {
  if (metric.kind === "outcome") {
    throw badInput(
      "metric.outcome",
      metric.outcome,
      "none: an outcome belongs to an experiment and has no weeks",
    );
  }
  if (metric.kind === "SKIP_RATE") {
    return (moments, _, timeline, week) => {
      const skips = timeline.total(week, TOTALS.counts + SKIPS);
      moments.add(skips, skips + timeline.total(week, TOTALS.counts + LISTENS));
    };
  }
  if (metric.kind === "ACTIVE_DAYS") {
    const daysOf = await readWeeklyActiveDays(reader, surface, users, weeks);
    return (moments, user, _, week) => moments.add(daysOf(user, week));
  }
  const valueOf = await weeklyValue(reader, surface, metric, null, weeks);
  return (moments, user, timeline, week) => {
    const value = valueOf(user, timeline, week, week, week);
    if (!Number.isNaN(value)) moments.add(value);
  };
}
