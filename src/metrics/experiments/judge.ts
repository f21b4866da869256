import { compareMeans, type MeanComparison } from "../../stats/inference/compare-means.js";
import { goodnessOfFit } from "../../stats/inference/goodness-of-fit.js";
import { holm } from "../../stats/inference/holm.js";
import { contributorsOf, type Estimate } from "../../stats/inference/moments.js";
import { FEWEST_PAIRS } from "../../stats/inference/prediction-powered.js";
import type { Metric } from "../definitions/metric.js";
import { ALARM } from "./alarm.js";
import type { Design } from "./design.js";
import { estimateGroups, type Observations } from "./estimate.js";

export type Verdict = "HIGHER" | "LOWER" | "INCONCLUSIVE" | "INVALID";

export const ALPHA = 0.05;

/** With fewer users than this in a variant, the mean of skewed counts is far from normal. */
export const FEWEST_USERS_A_SIDE = 25;

export interface Contrast extends MeanComparison {
  /** A position in the design's variants. */
  variant: number;
  enoughUsers: boolean;
  /** The users with a value, or with a ratio's denominator, on the smaller side. */
  fewestUsers: number;
  controlMean: number;
  adjustedP: number;
  verdict: Verdict;
}

export interface JudgedMetric {
  metric: Metric;
  cap: number;
  /** Whether CUPED changed its means. */
  cuped: boolean;
  /** Whether a model's predictions changed its means. */
  predictionPowered: boolean;
  /** For a survey that they did not change, why not. */
  surveyAloneReason: string | null;
  /** What the store still lacks to measure it. */
  missing: string | null;
  estimates: Estimate[];
  contrasts: Contrast[];
}

/** All of an experiment's users, or some of them, compared on some metrics. */
export interface Judged {
  users: number[];
  sampleRatio: { p: number; mismatch: boolean };
  metrics: JudgedMetric[];
}

/** Compares each variant with the control. Users whose variant is -1 are left out. `giveVerdicts` comes next. */
export function compareVariants(
  design: Design,
  variantOf: Int32Array,
  metrics: Metric[],
  observed: Observations[],
): Judged {
  const users = design.variants.map(() => 0);
  for (let user = 0; user < variantOf.length; user++) if (variantOf[user] >= 0) users[variantOf[user]]++;
  const p = goodnessOfFit(users, design.weights);
  return {
    users,
    sampleRatio: { p, mismatch: p < ALARM },
    metrics: metrics.map((metric, index) => {
      const estimates = estimateGroups(observed[index], variantOf, users.length);
      const contrasts = estimates.slice(1).map((treated, other): Contrast => {
        const fewestUsers = Math.min(contributorsOf(estimates[0]), contributorsOf(treated));
        return {
          ...compareMeans(estimates[0], treated),
          variant: other + 1,
          enoughUsers: fewestUsers >= FEWEST_USERS_A_SIDE,
          fewestUsers,
          controlMean: estimates[0].mean,
          adjustedP: NaN,
          verdict: "INCONCLUSIVE",
        };
      });
      const { cap = NaN, missing = null } = observed[index];
      const cuped = estimates.some(({ adjustment }) => adjustment);
      const predictionPowered = estimates.some(({ weightError }) => weightError !== undefined);
      const surveyAloneReason = predictionPowered ? null : whyAlone(observed[index], variantOf);
      return { metric, cap, cuped, predictionPowered, surveyAloneReason, missing, estimates, contrasts };
    }),
  };
}

/** Why predictions did not help a survey of these users. Null for any other metric. */
function whyAlone(observed: Observations, variantOf: Int32Array): string | null {
  if (observed.kind === "mean") return observed.surveyAloneReason ?? null;
  if (observed.kind !== "powered") return null;
  const { y, x } = observed;
  const pairs = variantOf.filter((variant, user) => variant >= 0 && !Number.isNaN(y[user] + x[user])).length;
  return pairs < FEWEST_PAIRS
    ? `Under ${FEWEST_PAIRS} users answered only about weeks later than those that the satisfaction model may have been fitted on.`
    : "The satisfaction model adds nothing: its predictions do not rise with the answers, or everyone answered.";
}

/** Corrects the p of these contrasts for their number, and gives each its verdict. */
export function giveVerdicts({ test }: Design, family: Contrast[], invalid: boolean): void {
  const adjusted = holm(family.map((contrast) => contrast[test].p));
  family.forEach((contrast, index) => {
    const significant = adjusted[index] < ALPHA && contrast.enoughUsers;
    const direction = contrast.difference > 0 ? "HIGHER" : "LOWER";
    contrast.adjustedP = adjusted[index];
    contrast.verdict = invalid ? "INVALID" : significant ? direction : "INCONCLUSIVE";
  });
}

export function contrastsOf(...judged: Judged[]): Contrast[] {
  return judged.flatMap(({ metrics }) => metrics.flatMap(({ contrasts }) => contrasts));
}
