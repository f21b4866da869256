import { parseMetric, surfaceNameOf, type Metric } from "../../definitions/metric.js";
import type { Design } from "../design.js";
import type { Contrast } from "../judge.js";
import type { Guardrail } from "../objectives.js";
import { comparisonOf, type ComparisonResult } from "../results.js";

export type DeteriorationStatus = "NOT_FOUND" | "SUSPECTED" | "FOUND" | "UNDECIDED";

type Figures = Pick<ComparisonResult, "difference" | "lift" | "interval" | "sequentialInterval">;

export interface DeteriorationCheck extends Figures {
  metric: string;
  status: DeteriorationStatus;
}

/**
 * A variant that drives users away can improve any rate or mean over what is left, so these are watched in every
 * experiment (Schultzberg and others, 2024). A guardrail on one of them takes the place of its check.
 */
export function metricsToWatch(guardrails: Guardrail[], surface: string | null): Metric[] {
  const guarded = guardrails
    .map(({ metric }) => metric)
    .filter((metric) => metric.kind === "plain" && !metric.window && surfaceNameOf(metric, surface) === null);
  return (["LISTENS", "ACTIVE_DAYS"] as const)
    .filter((name) => !guarded.some(({ builtIn }) => builtIn === name))
    .map((metric) => parseMetric({ metric, wholeLog: true }, "metric"));
}

/** The intervals are not corrected for their number, because missing a loss costs more than waiting. */
export function checkDeterioration(design: Design, metric: Metric, contrast: Contrast): DeteriorationCheck {
  const { difference, lift, interval, sequentialInterval } = comparisonOf(design, metric, contrast);
  const inForce = design.test === "fixed" ? interval : sequentialInterval;
  let status: DeteriorationStatus = "UNDECIDED";
  if (contrast.enoughUsers && interval && inForce)
    status = inForce.upper < 0 ? "FOUND" : interval.upper < 0 ? "SUSPECTED" : "NOT_FOUND";
  return { metric: metric.name, status, difference, lift, interval, sequentialInterval };
}
