import { WEEK } from "../../src/runtime/calendar.js";
import type { Random } from "../../src/runtime/random.js";
import { LOG_START } from "../simulation.js";
import { SURFACE } from "../weekly.js";

/**
 * Impressions: a playlist's card is shown on the home screen. They have its context, and no track.
 *
 * Planted truths:
 * - Each opening of one of the `PLAYLISTS` comes from an impression. `OPEN_RATE` of impressions are opened; the rest
 *   were passed over earlier in the same week.
 * - No experiment changes them. So "ranker" lowers saves per impression as much as it lowers saves.
 */
export const PLAYLISTS = [SURFACE, "release_radar"];
export const OPEN_RATE = 0.4;

/** The times of the impressions that lead up to an opening. */
export function impressionTimes(random: Random, opened: number): number[] {
  const monday = opened - ((opened - LOG_START) % WEEK);
  const times = [Math.max(monday, opened - 3000)];
  while (!random.chance(OPEN_RATE)) times.push(monday + random.below(opened - monday));
  return times;
}
