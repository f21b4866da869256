import { mapInTurns } from "../../runtime/in-turns.js";
import { within } from "../../runtime/reprise-error.js";
import type { ComingPlay, Forecast } from "./forecast.js";

export const MOST_COMING_PLAYS = 50;

export async function comingPlaysOfEach(
  forecasts: readonly Forecast[],
  first: number,
): Promise<ComingPlay[][]> {
  within("first", first, 1, MOST_COMING_PLAYS);
  return mapInTurns(forecasts, (forecast) => forecast.comingPlays(first));
}
