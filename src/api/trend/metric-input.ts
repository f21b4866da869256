import { InputType } from "type-graphql";
import { describeMetrics, type MetricName } from "../../metrics/trend/built-in-metrics.js";
import { METRIC_NAMES } from "../../store/experiments/definition.js";
import { enumOf, Optional, Required } from "../fields.js";

const DESCRIPTIONS = describeMetrics(METRIC_NAMES);

export const MetricEnum = enumOf("Metric", "What a trend or an experiment measures.", DESCRIPTIONS);

@InputType({ description: "One of `metric` and `outcome`." })
export class MetricInput {
  @Optional(() => MetricEnum, "A metric of the log.")
  metric?: MetricName | null;

  @Required(
    () => Boolean,
    "For a signal: its zScore against the user's own baseline, in place of its count.",
    false,
  )
  normalized!: boolean;

  @Required(
    () => Boolean,
    "Whether to measure it on the whole log, whatever the question's or the experiment's surface. Its name then ends in `(whole log)`.",
    false,
  )
  wholeLog!: boolean;

  @Optional(() => String, "In an experiment: a numeric or boolean column of its assignments.")
  outcome?: string | null;

  @Optional(() => String, "For `SURVEYED_SATISFACTION`: the question, if the survey has several.")
  question?: string | null;
}
