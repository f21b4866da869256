import { Random } from "../../runtime/random.js";
import { defineTask } from "../../runtime/task.js";
import type { Metric } from "../definitions/metric.js";
import type { Design } from "./design.js";
import type { Observations } from "./estimate.js";
import { ALPHA, compareVariants, contrastsOf, giveVerdicts } from "./judge.js";

interface Splits {
  metrics: Metric[];
  observed: Observations[];
  /** The users' positions, in the order in which they draw their variants. */
  order: Int32Array;
  splits: number;
  /** The chance of not being in the control. */
  share: number;
  seed: number;
}

interface SplitCounts {
  /** Splits with a verdict on any metric. */
  verdicts: number;
  /** For each metric: the splits that had a p, and those in which each kind of p was under 0.05. */
  metrics: { tested: number; fixed: number; sequential: number }[];
}

export const RUN_SPLITS = defineTask(import.meta, runSplits);

/** Divides the same users at random again and again, and judges each split as a readout would. */
function runSplits({ metrics, observed, order, splits, share, seed }: Splits): SplitCounts {
  const design: Design = {
    variants: ["control", "copy"],
    weights: [1 - share, share],
    weightsDeclared: true,
    test: "sequential",
  };
  const random = new Random(seed);
  const variantOf = new Int32Array(order.length);
  const counts = { verdicts: 0, metrics: metrics.map(() => ({ tested: 0, fixed: 0, sequential: 0 })) };
  for (let split = 0; split < splits; split++) {
    for (let i = 0; i < order.length; i++) variantOf[order[i]] = Number(random.chance(share));
    const contrasts = contrastsOf(compareVariants(design, variantOf, metrics, observed));
    giveVerdicts(design, contrasts, false);
    if (contrasts.some(({ verdict }) => verdict !== "INCONCLUSIVE")) counts.verdicts++;
    contrasts.forEach(({ fixed, sequential }, metric) => {
      if (!Number.isNaN(fixed.p)) counts.metrics[metric].tested++;
      if (fixed.p < ALPHA) counts.metrics[metric].fixed++;
      if (sequential.p < ALPHA) counts.metrics[metric].sequential++;
    });
  }
  return counts;
}
