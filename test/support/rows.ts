/** Monday 2025-01-06. */
export const MONDAY = Date.UTC(2025, 0, 6);
export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;

/** A listen, unless `more` says otherwise. */
export function play(userId, trackId, timestamp, more = {}) {
  return {
    userId,
    trackId,
    timestamp,
    name: "play",
    msPlayed: 200_000,
    listened: null,
    context: null,
    ...more,
  };
}

export function action(name, userId, trackId, timestamp, context = null) {
  return { userId, trackId, timestamp, name, msPlayed: null, listened: null, context };
}

/** A history from a text such as "LLSL": a listen or a skip every hour. */
export function history(userId, trackId, outcomes, { start = MONDAY, ...more } = {}) {
  return [...outcomes].map((outcome, index) =>
    play(userId, trackId, start + index * HOUR, { msPlayed: outcome === "L" ? 200_000 : 5000, ...more }),
  );
}
