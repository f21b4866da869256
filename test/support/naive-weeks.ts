import { DAY, MONDAY, WEEK } from "./rows.js";

// The weekly signals straight from their definitions, one event at a time, sharing no code with the product.

const FIELDS = {
  save: "saves",
  playlist_add: "playlistAdds",
  artist_view: "artistViews",
  album_view: "albumViews",
};

export const isListen = (event) => event.name === "play" && (event.listened ?? event.msPlayed >= 30_000);

export const distinct = (events) => [
  ...new Map(events.map((event) => [JSON.stringify(event), event])).values(),
];

function follows(events, event, surface) {
  const own = events.filter(({ userId, trackId }) => userId === event.userId && trackId === event.trackId);
  const heardOutsideBefore = (time) =>
    own.some((other) => isListen(other) && other.context !== surface && other.timestamp < time);
  return (
    event.context !== surface &&
    own.some(
      ({ name, context, timestamp }) =>
        name === "play" &&
        context === surface &&
        !heardOutsideBefore(timestamp) &&
        timestamp <= event.timestamp &&
        event.timestamp < timestamp + 28 * DAY,
    )
  );
}

/** The signals that an event counts for on a surface, or (null) on the whole log. */
export function signalsOf(events, event, surface) {
  const own = FIELDS[event.name] ?? (isListen(event) ? "listens" : "skips");
  if (surface === null) {
    const surfaces = [...new Set(events.map(({ context }) => context))].filter((context) => context !== null);
    return isListen(event) && surfaces.some((other) => follows(events, event, other))
      ? [own, "downstream"]
      : [own];
  }
  if (event.context === surface) return [own];
  if (own === "skips" || !follows(events, event, surface)) return [];
  return [own === "listens" ? "downstream" : own];
}

/** As `userWeeks` lists them. */
export function naiveWeeks(events, surface) {
  const weeks = new Map();
  for (const event of events) {
    const signals = signalsOf(events, event, surface);
    if (signals.length === 0) continue;
    const week = new Date(MONDAY + WEEK * Math.floor((event.timestamp - MONDAY) / WEEK))
      .toISOString()
      .slice(0, 10);
    const key = `${event.userId} ${week}`;
    const counts = {
      listens: 0,
      skips: 0,
      saves: 0,
      playlistAdds: 0,
      artistViews: 0,
      albumViews: 0,
      downstream: 0,
    };
    if (!weeks.has(key)) weeks.set(key, { user: { id: event.userId }, week, counts, love: {} });
    const row = weeks.get(key);
    for (const signal of signals) row.counts[signal]++;
    if (signals[0] !== "skips") row.love[event.trackId] = (row.love[event.trackId] ?? 0) + 1;
  }
  return [...weeks.keys()].sort().map((key) => {
    const { love, ...row } = weeks.get(key);
    const max = Math.max(0, ...Object.values(love));
    const top = Object.keys(love)
      .sort()
      .find((track) => love[track] === max);
    const sum = Object.values(love).reduce((total, value) => total + value, 0);
    return { ...row, trackLove: { max, sum, topTrack: top ? { id: top } : null } };
  });
}
