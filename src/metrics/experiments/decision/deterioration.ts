import type { Interval } from "../../../stats/inference/interval.js";
import { orNull } from "../../../stats/inference/moments.js";
import { parseMetric, type Metric } from "../../trend/metric.js";
import type { Design } from "../design.js";
import type { Contrast, JudgedMetric } from "../judge.js";
import type { Guardrail } from "../objectives.js";
import { intervalOrNull } from "../results.js";

export type DeteriorationStatus = "NOT_FOUND" | "SUSPECTED" | "FOUND" | "UNDECIDED";

export interface DeteriorationCheck {
  metric: string;
  status: DeteriorationStatus;
  difference: number | null;
  lift: number | null;
  interval: Interval | null;
  sequentialInterval: Interval | null;
}

/**
 * A variant that drives users away can improve any rate or mean over what is left, so these are watched in every
 * experiment (Schultzberg and others, 2024). A guardrail on one of them takes the place of its check.
 */
export function metricsToWatch(guardrails: Guardrail[], surface: string | null): Metric[] {
  const guarded = guardrails.map(({ metric }) => metric.name);
  return (["LISTENS", "ACTIVE_DAYS"] as const)
    .filter((name) => surface !== null || !guarded.includes(name))
    .map((metric) => parseMetric({ metric, wholeLog: true }, "metric"))
    .filter(({ name }) => !guarded.includes(name));
}

/** No correction is made: missing a loss costs more than waiting. */
export function checkDeterioration(
  { test }: Design,
  { metric }: JudgedMetric,
  contrast: Contrast,
): DeteriorationCheck {
  const { difference, standardError, lift, fixed, sequential, enoughUsers } = contrast;
  const interval = intervalOrNull(difference, fixed.width * standardError);
  const sequentialInterval = intervalOrNull(difference, sequential.width * standardError);
  const inForce = test === "fixed" ? interval : sequentialInterval;
  let status: DeteriorationStatus = "UNDECIDED";
  if (enoughUsers && interval && inForce)
    status = inForce.upper < 0 ? "FOUND" : interval.upper < 0 ? "SUSPECTED" : "NOT_FOUND";
  return {
    metric: metric.name,
    status,
    difference: orNull(difference),
    lift: orNull(lift),
    interval,
    sequentialInterval,
  };
}
