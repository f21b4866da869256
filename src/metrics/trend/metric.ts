import { badInput, RepriseError } from "../../runtime/reprise-error.js";
import type { Maybe } from "../../store/catalog/filters.js";
import { SIGNALS, type Signal } from "../../store/events/signals.js";
import type { METRIC_NAMES } from "../../store/experiments/definition.js";

export type MetricName = (typeof METRIC_NAMES)[number];

export interface MetricInput {
  metric?: Maybe<MetricName>;
  normalized?: boolean;
  wholeLog?: boolean;
  outcome?: Maybe<string>;
  question?: Maybe<string>;
}

type Measure = { name: string } & (
  | { kind: "count"; signal: number }
  | { kind: "normalized"; signal: number }
  | { kind: "ACTIVE_DAYS" }
  | { kind: "SKIP_RATE" }
  | { kind: "MAX_LOVE" | "SUM_LOVE" | "SATISFACTION" }
  | { kind: "SURVEYED_SATISFACTION"; question: string | null }
  | { kind: "outcome"; outcome: string }
);

/** A metric that can be computed. `name` tells it from every other. With `wholeLog` it ignores a question's surface. */
export type Metric = Measure & { wholeLog: boolean };

/** `where` names the argument in errors. */
export function parseMetric(input: MetricInput, where: string): Metric {
  const measure = parseMeasure(input, where);
  if (!input.wholeLog) return { ...measure, wholeLog: false };
  if (measure.kind === "outcome")
    throw badInput(`${where}.wholeLog`, true, "false for an outcome, which is not in the log");
  return { ...measure, name: `${measure.name} (whole log)`, wholeLog: true };
}

function parseMeasure({ metric, normalized, outcome, question }: MetricInput, where: string): Measure {
  if (Boolean(metric) === (typeof outcome === "string")) {
    throw new RepriseError("BAD_USER_INPUT", `${where} must have one of metric and outcome`);
  }
  if (normalized && !isSignal(metric)) {
    throw badInput(
      `${where}.normalized`,
      true,
      `false for ${metric ?? "an outcome"}: only signals have baselines`,
    );
  }
  if (typeof question === "string" && metric !== "SURVEYED_SATISFACTION") {
    throw badInput(`${where}.question`, question, "none, unless the metric is SURVEYED_SATISFACTION");
  }
  if (!metric) return { name: outcome ?? "", kind: "outcome", outcome: outcome ?? "" };
  if (isSignal(metric)) {
    const signal = SIGNALS.indexOf(metric);
    return normalized
      ? { name: `${metric} (normalized)`, kind: "normalized", signal }
      : { name: metric, kind: "count", signal };
  }
  if (metric !== "SURVEYED_SATISFACTION") return { name: metric, kind: metric };
  return { name: question ? `${metric} (${question})` : metric, kind: metric, question: question ?? null };
}

function isSignal(metric: Maybe<MetricName>): metric is Signal {
  return SIGNALS.some((signal) => signal === metric);
}
