import { groupBy } from "../../runtime/collections/group-by.js";
import { SparseWriter } from "../../stats/linear/sparse-rows.js";
import { fitLogistic, linearPredictor, sigmoid } from "../../stats/regression/logistic.js";
import { countUsers } from "../fitting/calibration.js";
import { COLUMNS, repeatsOf } from "./predictors.js";
import type { RepeatPlays } from "./repeat-plays.js";

/** A track's departure from the shared log odds: the coefficients of a parabola in `repeats`. */
export type TrackTerms = number[];

export interface Terms {
  coefficients: number[];
  /** By the log's track number. */
  tracks: Map<number, TrackTerms>;
}

export const NO_TRACK_TERMS: TrackTerms = [0, 0, 0];

/** Penalties are inverse variances: a coefficient is expected to be about 1, and a track's term about 0.2. */
const [PENALTY, TRACK_PENALTY] = [1, 25];

/** With fewer, a track's terms would only repeat what each history's own outcomes say. */
const FEWEST_USERS_OF_A_TRACK = 10;

/** Fits the shared coefficients on `rows`, and then each track's terms on what those coefficients leave unexplained. */
export function fitTerms(table: RepeatPlays, rows: number[], start = Array<number>(COLUMNS).fill(0)): Terms {
  const { predictors, outcomes, plays } = table;
  const coefficients = fitLogistic({ predictors, outcomes, rows }, PENALTY, start);
  const offsets = new Float64Array(outcomes.length);
  for (const row of rows) offsets[row] = linearPredictor(predictors, row, coefficients);
  const writer = new SparseWriter(plays.length, NO_TRACK_TERMS.length * plays.length);
  for (const earlier of plays) {
    const repeats = repeatsOf(earlier, table.norms);
    writer.add(0, 1);
    writer.add(1, repeats);
    writer.add(2, repeats * repeats);
    writer.endRow();
  }
  const data = { predictors: writer.finish(), outcomes, offsets };
  const tracks = new Map<number, TrackTerms>();
  for (const [track, own] of groupBy(rows, (row) => table.tracks[row])) {
    if (countUsers(own, table.users) < FEWEST_USERS_OF_A_TRACK) continue;
    tracks.set(track, fitLogistic({ ...data, rows: own }, TRACK_PENALTY, NO_TRACK_TERMS));
  }
  return { coefficients, tracks };
}

export function departure(terms: TrackTerms, repeats: number): number {
  return terms[0] + terms[1] * repeats + terms[2] * repeats * repeats;
}

export function chanceOfRow(table: RepeatPlays, { coefficients, tracks }: Terms, row: number): number {
  const repeats = repeatsOf(table.plays[row], table.norms);
  const own = departure(tracks.get(table.tracks[row]) ?? NO_TRACK_TERMS, repeats);
  return sigmoid(linearPredictor(table.predictors, row, coefficients) + own);
}
