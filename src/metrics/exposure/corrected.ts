import { countedPlaysAfter, OUTCOME, playsAfter, type StateCounts } from "./state-counts.js";

/**
 * The counted histories' rate of listens at an exposure, corrected for the effect that this play's outcome has on
 * whether a history ends up counted. NaN if none of the exposure's plays is counted.
 */
export function correctedChance(counts: StateCounts): number {
  const { cells, fewest, most } = counts;
  let listens = 0;
  let skips = 0;
  for (let k = fewest; k <= most; k++) {
    listens += countedPlaysAfter(cells, k, OUTCOME.listen);
    skips += countedPlaysAfter(cells, k, OUTCOME.skip);
  }
  return listens / (listens + tilt(counts) * skips);
}

/**
 * The chance that a history is counted if this play was a listen, over that if it was a skip. Only
 * histories with equally many listens, this play included, are compared: their tastes are alike (Rasch, 1960).
 */
function tilt({ cells, fewest, most }: StateCounts): number {
  let afterListen = 0;
  let afterSkip = 0;
  for (let k = fewest + 1; k <= most; k++) {
    const listens = playsAfter(cells, k - 1, OUTCOME.listen);
    const skips = playsAfter(cells, k, OUTCOME.skip);
    if (listens === 0 || skips === 0) continue;
    afterListen += (countedPlaysAfter(cells, k - 1, OUTCOME.listen) * skips) / (listens + skips);
    afterSkip += (countedPlaysAfter(cells, k, OUTCOME.skip) * listens) / (listens + skips);
  }
  return afterListen === 0 || afterSkip === 0 ? 1 : afterListen / afterSkip;
}
