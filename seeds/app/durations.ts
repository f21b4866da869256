import type { Random } from "../../src/runtime/random.js";
import type { Device } from "./devices.js";

/**
 * How long a play lasts. A listen stays a listen, and a skip a skip.
 *
 * Planted truths:
 * - A track is from 2:20 to 4:00 long. `FINISHED` of its listens reach its end, and the rest stop anywhere after 0:30.
 * - Skips come early: half of them within about 4 seconds.
 * - The release `FAULTY` cuts playback off, so that its listens reach the end only `FINISHED_IF_FAULTY` of the time.
 *   That costs a listen a quarter of its minutes, which no count of listens or skips shows.
 */
const FINISHED = 0.8;
const FINISHED_IF_FAULTY = 0.25;
export const FAULTY: Device = { platform: "android", app_version: "5.2" };

export const SHORTEST_LISTEN = 30_000;

/** In milliseconds. It follows from the id, so it is the same in every part of the service. */
export function lengthOf(trackId: string): number {
  let hash = 0;
  for (let at = 0; at < trackId.length; at++) hash = (37 * hash + 17 * trackId.charCodeAt(at)) % 101;
  return 140_000 + 1000 * hash;
}

export function listenDuration(random: Random, trackId: string, device: Device): number {
  const isFaulty = device.platform === FAULTY.platform && device.app_version === FAULTY.app_version;
  const length = lengthOf(trackId);
  if (random.chance(isFaulty ? FINISHED_IF_FAULTY : FINISHED)) return length;
  return SHORTEST_LISTEN + random.below(length - SHORTEST_LISTEN);
}

export function skipDuration(random: Random): number {
  return 500 + Math.floor((SHORTEST_LISTEN - 500) * random.uniform() ** 3);
}
