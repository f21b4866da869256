import type { Interval } from "../../stats/inference/interval.js";
import { jackknifeError } from "../../stats/inference/jackknife.js";
import { criticalT } from "../../stats/inference/student.js";
import { weightedLine } from "../../stats/regression/weighted-line.js";
import { CarriedCurve } from "./carried.js";
import { correctedChance } from "./corrected.js";
import type { Point } from "./points.js";
import { ROW, type GroupedCounts, type StateCounts } from "./state-counts.js";

/** The two curves that allow for people dropping a track. */
type DropoutCurveName = "carried" | "corrected";

/** A curve's carried and corrected curves, with the jackknife's errors. */
export class DropoutCurves {
  private readonly whole: CurvePair;
  /** The jackknife's replicates, each of which leaves out one group of clusters. */
  private readonly replicates: CurvePair[];
  private readonly t: number;
  /** Working space for one exposure's counts: those of all groups, and those of all but one. */
  private readonly all: Int32Array;
  private readonly others: Int32Array;

  constructor(groups: number, lastExposure: number) {
    this.whole = new CurvePair(lastExposure);
    this.replicates = Array.from({ length: groups > 1 ? groups : 0 }, () => new CurvePair(lastExposure));
    this.t = groups > 1 ? criticalT(groups - 1) : NaN;
    this.all = new Int32Array(lastExposure * ROW.size);
    this.others = new Int32Array(lastExposure * ROW.size);
  }

  /** Takes the plays at the next exposure, from exposure 1 on. */
  extend({ byGroup, fewest, most }: GroupedCounts): void {
    const { all, others, replicates } = this;
    const from = fewest * ROW.size;
    const to = (most + 1) * ROW.size;
    for (const own of byGroup) for (let cell = from; cell < to; cell++) all[cell] += own[cell];
    this.whole.extend({ cells: all, fewest, most });
    const withoutGroup = { cells: others, fewest, most };
    for (let group = 0; group < replicates.length; group++) {
      const own = byGroup[group];
      for (let cell = from; cell < to; cell++) others[cell] = all[cell] - own[cell];
      replicates[group].extend(withoutGroup);
    }
    all.fill(0, from, to);
  }

  chance(curve: DropoutCurveName, exposure: number): number | null {
    const chance = this.whole.chances[curve][exposure];
    return Number.isNaN(chance) ? null : chance;
  }

  /** Null where one group has all the plays behind the chance. */
  interval(curve: DropoutCurveName, exposure: number): Interval | null {
    const { estimate, margin } = this.jackknife(({ chances }) => chances[curve][exposure]);
    if (Number.isNaN(margin)) return null;
    return { lower: Math.max(0, estimate - margin), upper: Math.min(1, estimate + margin) };
  }

  /**
   * The sign of a curve's slope over these neighbouring points, or 0 unless it is significant at 5%. A point weighs
   * as its trials do in the counted plays' slope, so that a thin tail does not decide.
   */
  direction(curve: DropoutCurveName, points: Point[]): number {
    const [first, last] = [points[0].exposure, points[points.length - 1].exposure];
    const { estimate, margin } = this.jackknife(({ chances }) => {
      const weights = new Array<number>(last + 1).fill(0);
      for (const { exposure, trials } of points)
        if (!Number.isNaN(chances[curve][exposure])) weights[exposure] = trials;
      return weightedLine(chances[curve], weights, first, last).slope;
    });
    return Math.abs(estimate) > margin ? Math.sign(estimate) : 0;
  }

  /** A figure of the curves, and half the width of its interval. */
  private jackknife(figure: (pair: CurvePair) => number): { estimate: number; margin: number } {
    return { estimate: figure(this.whole), margin: this.t * jackknifeError(this.replicates.map(figure)) };
  }
}

/** Both curves, from one set of histories. */
class CurvePair {
  /** By exposure, and NaN where there are no plays to go by, as at exposure 0. */
  readonly chances: Record<DropoutCurveName, number[]> = { carried: [NaN], corrected: [NaN] };
  private readonly carried: CarriedCurve;

  constructor(lastExposure: number) {
    this.carried = new CarriedCurve(lastExposure);
  }

  extend(counts: StateCounts): void {
    this.chances.carried.push(this.carried.next(counts));
    this.chances.corrected.push(correctedChance(counts));
  }
}
