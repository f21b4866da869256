import { badInput, RepriseError } from "../../runtime/reprise-error.js";
import type { Maybe } from "../../store/catalog/filters.js";
import { SIGNALS, type Signal } from "../../store/events/signals.js";
import type { MetricName } from "./built-in-metrics.js";

export interface MetricInput {
  metric?: Maybe<MetricName>;
  normalized?: boolean;
  wholeLog?: boolean;
  outcome?: Maybe<string>;
  question?: Maybe<string>;
}

/** A built-in metric as a question asks for it. `kind` is its name, or for a signal "count" or "normalized". */
export type LogMetric = { name: string; wholeLog: boolean; question: string | null } & (
  | { kind: "normalized"; builtIn: Signal }
  | { kind: "count" | Exclude<MetricName, Signal>; builtIn: MetricName }
);

/**
 * A metric of the log, or an outcome that came with an experiment's assignments. No two have the same `name`. With
 * `wholeLog`, a metric ignores the question's surface.
 */
export type Metric = LogMetric | { kind: "outcome"; name: string; wholeLog: false };

/** `where` names the argument in errors. */
export function parseMetric(input: MetricInput, where: string): Metric {
  const { metric, normalized, outcome, question = null, wholeLog = false } = input;
  if (Boolean(metric) === (typeof outcome === "string"))
    throw new RepriseError("BAD_USER_INPUT", `${where} must have one of metric and outcome`);
  if (normalized && !isSignal(metric)) {
    const expected = `false for ${metric ?? "an outcome"}: only signals have baselines`;
    throw badInput(`${where}.normalized`, true, expected);
  }
  if (question !== null && metric !== "SURVEYED_SATISFACTION")
    throw badInput(`${where}.question`, question, "none, unless the metric is SURVEYED_SATISFACTION");
  if (!metric) {
    if (wholeLog) throw badInput(`${where}.wholeLog`, true, "false for an outcome, which is not in the log");
    return { kind: "outcome", name: outcome ?? "", wholeLog };
  }
  const notes = [normalized && "normalized", question, wholeLog && "whole log"];
  const name = metric + notes.map((note) => (note ? ` (${note})` : "")).join("");
  if (normalized && isSignal(metric))
    return { kind: "normalized", builtIn: metric, name, wholeLog, question };
  return { kind: isSignal(metric) ? "count" : metric, builtIn: metric, name, wholeLog, question };
}

function isSignal(metric: Maybe<MetricName>): metric is Signal {
  return SIGNALS.some((signal) => signal === metric);
}
