import type { Interval } from "../../stats/inference/interval.js";
import type { DropoutCurves } from "./dropout-curves.js";
import type { Point } from "./points.js";

/** A counted point, with the carried and corrected curves at its exposure for those who ask. */
export class CurvePoint implements Point {
  readonly exposure: number;
  readonly reached: number;
  readonly trials: number;
  readonly listens: number;
  readonly probability: number;
  readonly interval: Interval;
  readonly fitted: number | null;

  constructor(
    point: Point,
    private readonly curves: () => Promise<DropoutCurves>,
  ) {
    this.exposure = point.exposure;
    this.reached = point.reached;
    this.trials = point.trials;
    this.listens = point.listens;
    this.probability = point.probability;
    this.interval = point.interval;
    this.fitted = point.fitted;
  }

  async carried(): Promise<number | null> {
    return (await this.curves()).chance("carried", this.exposure);
  }

  async carriedInterval(): Promise<Interval | null> {
    return (await this.curves()).interval("carried", this.exposure);
  }

  async corrected(): Promise<number | null> {
    return (await this.curves()).chance("corrected", this.exposure);
  }

  async correctedInterval(): Promise<Interval | null> {
    return (await this.curves()).interval("corrected", this.exposure);
  }
}
