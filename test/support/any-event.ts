import fc from "fast-check";
import { DAY, MONDAY } from "./rows.js";

/** Few users, tracks and times, so that ties, repeats, week ends and the 28-day limit all come up. */
export const anyEvent = fc
  .record({
    userId: fc.constantFrom("a", "b"),
    trackId: fc.constantFrom("x", "y", "z"),
    timestamp: fc
      .tuple(fc.constantFrom(0, 1, 7, 14, 28, 29, 35), fc.constantFrom(-1, 0, 0, 1))
      .map(([days, ms]) => MONDAY + days * DAY + ms),
    name: fc.constantFrom(
      "play",
      "play",
      "play",
      "play",
      "save",
      "playlist_add",
      "artist_view",
      "album_view",
    ),
    outcome: fc.constantFrom([29_999, null], [30_000, null], [null, true], [90_000, false]),
    context: fc.constantFrom(null, "weekly", "weekly", "radio"),
  })
  .map(({ outcome, ...event }) => {
    const [msPlayed, listened] = event.name === "play" ? outcome : [null, null];
    return { ...event, msPlayed, listened };
  });
