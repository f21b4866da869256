import { setImmediate as breathe } from "node:timers/promises";
import { within } from "../../runtime/reprise-error.js";
import type { ComingPlay, Forecast } from "./forecast.js";

export const MOST_COMING_PLAYS = 50;

/** The plays forecast between two turns of the event loop. Each follows up to 256 paths. */
const PLAYS_A_TURN = 200;

export async function comingPlaysOfEach(
  forecasts: readonly Forecast[],
  first: number,
): Promise<ComingPlay[][]> {
  within("first", first, 1, MOST_COMING_PLAYS);
  const each: ComingPlay[][] = [];
  for (const forecast of forecasts) {
    each.push(forecast.comingPlays(first));
    if (each.length % Math.ceil(PLAYS_A_TURN / first) === 0) await breathe();
  }
  return each;
}
