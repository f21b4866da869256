import { defineTask } from "../../runtime/task.js";
import { countUsers } from "../fitting/calibration.js";
import { splitTimes, type TimedLog } from "../play-log/play-log.js";
import { scoreHoldout } from "./holdout.js";
import type { ForecastModel } from "./model.js";
import { normsBefore } from "./predictors.js";
import { repeatPlays } from "./repeat-plays.js";
import { chanceOfRow, fitTerms, type Terms } from "./terms.js";

/** A fit needs this many repeat listens and repeat skips before the split, and this many repeat plays after it. */
const FEWEST = 25;

/** A model whose tracks still go by their numbers in the log. */
type TrainedForecast = Omit<ForecastModel, "trackTerms"> & { tracks: Terms["tracks"] };

export const TRAIN_FORECAST = defineTask(import.meta, trainForecast);

/**
 * Scores a fit to the first 85% of the plays on the rest, and then fits them all.
 * Returns a reason, in place of a model, for a log that has too little to learn from.
 */
function trainForecast(log: TimedLog): TrainedForecast | string {
  const [split] = splitTimes(log, [0.85]);
  const norms = normsBefore(log, split);
  const table = repeatPlays(log, norms);
  const all = [...table.outcomes.keys()];
  const training = all.filter((row) => table.times[row] < split);
  const test = all.filter((row) => table.times[row] >= split);
  const listens = training.reduce((sum, row) => sum + table.outcomes[row], 0);
  if (Math.min(listens, training.length - listens, test.length) < FEWEST) {
    return (
      `A forecast needs ${FEWEST} listens and ${FEWEST} skips among the repeat plays in the first 85% of the log, ` +
      `and ${FEWEST} repeat plays after it; there are ${listens}, ${training.length - listens} and ${test.length}.`
    );
  }
  const early = fitTerms(table, training);
  const holdout = scoreHoldout(table, training, test, (row) => chanceOfRow(table, early, row));
  return {
    ...fitTerms(table, all, early.coefficients),
    users: countUsers(all, table.users),
    plays: all.length,
    ...norms,
    holdout: { ...holdout, from: new Date(split).toISOString() },
  };
}
