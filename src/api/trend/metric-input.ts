import { InputType } from "type-graphql";
import type { MetricName } from "../../metrics/trend/metric.js";
import { enumOf, Optional, Required } from "../fields.js";
import { SIGNAL_DESCRIPTIONS } from "../weeks/types.js";

export const MetricEnum = enumOf<MetricName>("Metric", "What a trend or an experiment measures.", {
  ...SIGNAL_DESCRIPTIONS,
  ACTIVE_DAYS: "The days, in UTC, with a listen or a skip.",
  SKIP_RATE: "All skips over all plays, so a user counts by their plays.",
  MAX_LOVE: "The love of a week's most loved track.",
  SUM_LOVE: "A week's total love.",
  SATISFACTION: "A complete week's predicted satisfaction.",
  SURVEYED_SATISFACTION: "What users answered about a week.",
});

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
