import { Timeline } from "../../engine/layout/timeline.js";
import { TIMELINES } from "../../engine/projections.js";
import { readEach } from "../../engine/read-each.js";
import { SignalCounter } from "../../engine/signal-counter.js";
import { startOfWeek } from "../../runtime/calendar.js";
import { Track } from "../../store/catalog/track.js";
import type { Reader } from "../../store/db/reader.js";
import { LOVE } from "../../store/events/signals.js";
import { compareText } from "../catalog/compare-text.js";
import { findByKeys } from "../catalog/find.js";
import { nameCounts, type SignalCounts, type UserWeek } from "./user-week.js";

interface WeekTrack {
  track: Track;
  counts: SignalCounts;
  love: number;
}

/** The tracks of each week, most loved first and then by id. With `topOnly`, just those with the week's highest love. */
export async function tracksOfWeeks(
  reader: Reader,
  weeks: readonly UserWeek[],
  topOnly: boolean,
): Promise<WeekTrack[][]> {
  const users = weeks.map(({ user }) => user);
  const timelines = await readEach(reader, TIMELINES, users);
  const tallies = weeks.map(({ user, surface, week }) => {
    const timeline = timelines.get(user) ?? new Timeline();
    const counter = new SignalCounter(surface.key);
    const all: { key: number; counts: SignalCounts; love: number }[] = [];
    counter.open(timeline);
    counter.visitTracks(
      timeline.indexAt(startOfWeek(week)),
      timeline.indexAt(startOfWeek(week + 1)),
      (key, measures) => all.push({ key, counts: nameCounts(measures), love: measures[LOVE] }),
    );
    const least = topOnly ? all.reduce((most, { love }) => Math.max(most, love), 1) : 0;
    return all.filter(({ love }) => love >= least);
  });
  const keys = [...new Set(tallies.flat().map(({ key }) => key))];
  const tracks = await findByKeys(reader, Track, keys);
  const positions = new Map(keys.map((key, position) => [key, position]));
  return tallies.map((tally) =>
    tally
      .map(({ key, counts, love }) => ({ track: tracks[positions.get(key) ?? 0], counts, love }))
      .sort((a, b) => b.love - a.love || compareText(a.track.id, b.track.id)),
  );
}
