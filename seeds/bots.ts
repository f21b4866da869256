import { DAY, WEEK } from "../src/runtime/calendar.js";
import { Random } from "../src/runtime/random.js";
import type { TrackRow, UserRow } from "../src/store/catalog/rows.js";
import { RELEASES } from "./app/devices.js";
import { lengthOf } from "./app/durations.js";
import { REPEATS_WEEKS } from "./repeats.js";
import { LOG_START, type Simulation, type SimulationOptions } from "./simulation.js";
import { SURFACE, type PlantedUser } from "./weekly.js";

/**
 * Bots that farm streams on the weekly playlist. The service has caught them: their attribute `flag` is "bot".
 *
 * Planted truths:
 * - There is one for every `USERS_A_BOT` users, and at least two. They claim to be the web's oldest version.
 * - In three weeks of ten, a bot plays `BURST` tracks to their ends. Its past does not foretell a burst, so CUPED
 *   cannot take bots out of the variance of minutes: only a filter can.
 * - In "ranker" they all land in the variant "degraded", where their minutes hide some of the harm to people's.
 * - A bot never skips, saves or buys. It plays no track twice, which keeps it out of the exposure curves.
 */
const USERS_A_BOT = 400;
export const BURST = 240;

export function simulateBots(
  { size, seed }: SimulationOptions,
  playlistTracks: TrackRow[],
): Simulation & { users: UserRow[]; assignments: PlantedUser["assignments"] } {
  const bots = Array.from({ length: Math.max(2, Math.round(size / USERS_A_BOT)) }, (_, index) => ({
    id: `x${String(index).padStart(6, "0")}`,
    attributes: { flag: "bot", plan: "free" },
  }));
  const assignedAt = LOG_START + (REPEATS_WEEKS / 2 + 0.75) * WEEK;
  const properties = { platform: "web", app_version: RELEASES[0].version };
  return {
    users: bots,
    assignments: bots.flatMap(({ id: userId }, index) => [
      { experiment: "ranker", userId, variant: "degraded", assignedAt },
      { experiment: "aa", userId, variant: index % 2 === 0 ? "copy" : "control", assignedAt },
    ]),
    tracks: [],
    *events() {
      const random = new Random(seed, 86);
      for (const { id: userId } of bots) {
        const unplayed = random.shuffle(playlistTracks.map(({ id }) => id));
        for (let week = 0; week < REPEATS_WEEKS; week++) {
          if (!random.chance(0.3)) continue;
          let timestamp = LOG_START + week * WEEK + random.below(6 * DAY);
          for (const trackId of unplayed.splice(0, BURST)) {
            const msPlayed = lengthOf(trackId);
            yield {
              userId,
              trackId,
              timestamp,
              name: "play",
              msPlayed,
              listened: null,
              context: SURFACE,
              properties,
            };
            timestamp += msPlayed;
          }
        }
      }
    },
  };
}
