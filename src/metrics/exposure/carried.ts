import { weightedLine, type Line } from "../../stats/regression/weighted-line.js";
import { LAST_EXPOSURE } from "./range.js";
import { OUTCOME, playsAfter, ROW, type StateCounts } from "./state-counts.js";

/** A state's chance is drawn towards the line through all rates, as if by this many more plays. */
const PRIOR_PLAYS = 2;

/** A rate that rests on few plays weighs at most this many times its share of them. */
const MOST_WEIGHT = 20;

/** Working space for `lineThroughRates`, by number of listens. Allocating it would be most of a small curve's cost. */
const RATES = new Float64Array(LAST_EXPOSURE);
const WEIGHTS = new Float64Array(LAST_EXPOSURE);

/**
 * The curve if nobody had dropped the track, by the g-formula (Robins, 1986). Every history is carried from one
 * exposure to the next by the chances of those that were in its state and did play on.
 */
export class CarriedCurve {
  /** The share of histories in each state, by number of listens. */
  private readonly afterSkip: Float64Array;
  private readonly afterListen: Float64Array;
  private plays = 0;

  constructor(lastExposure: number) {
    this.afterSkip = new Float64Array(lastExposure + 1);
    this.afterListen = new Float64Array(lastExposure + 1);
    this.afterSkip[0] = 1;
  }

  /** The chance of a listen at the next exposure, from that exposure's plays. NaN once there are none. */
  next(counts: StateCounts): number {
    const { afterSkip, afterListen } = this;
    const { cells, fewest, most } = counts;
    const { intercept, slope } = this.lineThroughRates(counts);
    let carried = 0;
    // k is the number of listens so far. It goes downwards, so that a share that moves up to k + 1 does not move twice.
    for (let k = this.plays++; k >= 0; k--) {
      const line = intercept + slope * k;
      const prior = line < 0 ? 0 : line > 1 ? 1 : line;
      const share = afterSkip[k] + afterListen[k];
      const listening =
        k < fewest || k > most
          ? share * prior
          : afterSkip[k] * chanceOf(cells, k * ROW.size + ROW.afterSkip, prior) +
            afterListen[k] * chanceOf(cells, k * ROW.size + ROW.afterListen, prior);
      afterSkip[k] = share - listening;
      afterListen[k] = 0;
      afterListen[k + 1] = listening;
      carried += listening;
    }
    return Math.min(carried, 1);
  }

  /** The line through the rates of listens by number of earlier listens. It stands in where a state has few plays. */
  private lineThroughRates({ cells, fewest, most }: StateCounts): Line {
    const { afterSkip, afterListen } = this;
    let allPlays = 0;
    for (let k = fewest; k <= most; k++) {
      const listens = playsAfter(cells, k, OUTCOME.listen);
      const plays = listens + playsAfter(cells, k, OUTCOME.skip);
      RATES[k] = plays > 0 ? listens / plays : 0;
      WEIGHTS[k] = plays;
      allPlays += plays;
    }
    const mostForAPlay = MOST_WEIGHT / allPlays;
    for (let k = fewest; k <= most; k++)
      WEIGHTS[k] = Math.min(afterSkip[k] + afterListen[k], mostForAPlay * WEIGHTS[k]);
    return weightedLine(RATES, WEIGHTS, fewest, most);
  }
}

/** The chance of a listen in the state whose pair of counts is at `cells[pair]`. */
function chanceOf(cells: Int32Array, pair: number, prior: number): number {
  const listens = cells[pair + OUTCOME.listen];
  const plays = listens + cells[pair + OUTCOME.skip];
  return plays === 0 ? prior : (listens + PRIOR_PLAYS * prior) / (plays + PRIOR_PLAYS);
}
