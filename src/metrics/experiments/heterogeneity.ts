import { testEqualDifferences, testEqualLifts, type Part } from "../../stats/inference/heterogeneity.js";
import { holm } from "../../stats/inference/holm.js";
import { orNull } from "../../stats/inference/moments.js";
import type { Assessment } from "./assess.js";
import type { Design } from "./design.js";
import { ALPHA, type Contrast, type JudgedMetric } from "./judge.js";
import type { AssessedSegment } from "./segments.js";
import { isValid } from "./validity.js";

export type EffectScale = "LIFT" | "DIFFERENCE";
export type HeterogeneityVerdict = "DIFFERS" | "INCONCLUSIVE" | "INVALID";

/** Q adds up the errors of all its parts' variances, so each needs more users than a lone comparison does. */
export const FEWEST_USERS_A_PART = 100;

/** Whether one variant's effect on one metric differs between the parts of a breakdown. */
export interface HeterogeneityResult {
  metric: string;
  variant: string;
  scale: EffectScale;
  parts: string[];
  partsLeftOut: string[];
  q: number | null;
  pValue: number | null;
  sequentialPValue: number | null;
  adjustedPValue: number | null;
  verdict: HeterogeneityVerdict;
}

/** A test for each metric of `whole` and each variant but the control, all corrected together. */
export function testHeterogeneity(
  design: Design,
  whole: Assessment,
  segments: AssessedSegment[],
  asked: EffectScale,
): HeterogeneityResult[] {
  const tests = whole.judged.metrics.flatMap((result, index) =>
    result.contrasts.map((contrast) => {
      const { variant } = contrast;
      const kept = segments.filter(({ judged }) => isReliable(judged.metrics[index].contrasts[variant - 1]));
      const parts = kept.map(({ judged }): Part => {
        const { estimates } = judged.metrics[index];
        return [estimates[0], estimates[variant]];
      });
      const scale = hasLift(result, contrast) ? asked : "DIFFERENCE";
      const found = (scale === "LIFT" ? testEqualLifts : testEqualDifferences)(parts);
      return { metric: result.metric.name, variant: design.variants[variant], scale, kept, found };
    }),
  );
  // Under a large effect, a part of skewed counts that misses the tail shows both a small difference and a small variance.
  // Chi-squared then gives too many false alarms, so differences go by the stricter test even at a fixed horizon.
  const adjusted = holm(
    tests.map(({ found, scale }) => found[scale === "LIFT" ? design.test : "sequential"]),
  );
  return tests.map(({ kept, found, ...named }, at) => {
    const isComparable = [whole, ...kept].every(({ validity }) => isValid(validity));
    return {
      ...named,
      parts: kept.map(({ label }) => label),
      partsLeftOut: segments.filter((segment) => !kept.includes(segment)).map(({ label }) => label),
      q: orNull(found.q),
      pValue: orNull(found.fixed),
      sequentialPValue: orNull(found.sequential),
      adjustedPValue: orNull(adjusted[at]),
      verdict: !isComparable ? "INVALID" : adjusted[at] < ALPHA ? "DIFFERS" : "INCONCLUSIVE",
    };
  });
}

function isReliable({ fewestUsers, standardError }: Contrast): boolean {
  return fewestUsers >= FEWEST_USERS_A_PART && standardError > 0;
}

/** A zScore has no natural zero, and a ratio of means says nothing once one of them is below 0. */
function hasLift({ metric }: JudgedMetric, { lift }: Contrast): boolean {
  return metric.kind !== "normalized" && lift >= -1;
}
