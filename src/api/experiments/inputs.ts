import { Float, ID, InputType, Int } from "type-graphql";
import { AGE_BOUNDS } from "../../metrics/catalog/partitions.js";
import type { Direction } from "../../metrics/experiments/objectives.js";
import { MOST_SEGMENTS, type BreakdownField } from "../../metrics/experiments/segments.js";
import { enumOf, Optional, Required } from "../fields.js";
import { DateTime } from "../scalars.js";
import { MetricInput } from "../trend/metric-input.js";

export const DirectionEnum = enumOf<Direction>("Direction", "Which way a metric should move.", {
  HIGHER: "More is better.",
  LOWER: "Less is better.",
});

export const CAP_DESCRIPTION =
  "From 50 to 100, such as 99.9: users' higher values are lowered to this percentile, which is taken over all variants among the values above the lowest.";

@InputType({ description: "A user's assignment to a variant. Unknown users and experiments are created." })
export class AssignmentInput {
  @Required(() => String, "The experiment's name.")
  experiment!: string;

  @Required(() => ID, "Who was assigned.")
  userId!: string;

  @Required(() => String, "The variant's name.")
  variant!: string;

  @Required(() => DateTime, "When. A user's first assignment starts their measurement.")
  assignedAt!: Date;
}

@InputType({ description: "A variant's planned part of the users." })
class VariantWeight {
  @Required(() => String, "The variant's name.")
  variant!: string;

  @Required(() => Float, "Above 0, on any scale.")
  weight!: number;
}

@InputType({
  description: "The one metric that decides. It is tested at the full 5%, whatever else a readout asks for.",
})
class PrimaryInput {
  @Required(() => MetricInput, "What to measure.")
  metric!: MetricInput;

  @Optional(() => DirectionEnum, "Left out, `LOWER` for skips and the skip rate, else `HIGHER`.")
  better?: Direction | null;
}

@InputType({ description: "A metric that a variant must be shown not to harm by more than a margin." })
class GuardrailInput extends PrimaryInput {
  @Required(() => Float, "The harm that is tolerated, 0 or more, in the metric's own unit.")
  margin!: number;

  @Required(
    () => Boolean,
    "Whether `margin` is a share of the control's mean instead, such as 0.02 for 2%.",
    false,
  )
  relative!: boolean;
}

@InputType({
  description:
    "An experiment's definition, or the changes to it. A field that is left out keeps its value, and null or an empty list clears it.",
})
export class ExperimentInput {
  @Required(() => String, "As its assignments name it.")
  name!: string;

  @Optional(
    () => String,
    'The variant to compare with. Without one, the one called "control" in any letter case.',
  )
  control?: string | null;

  @Optional(
    () => [VariantWeight],
    "The planned split, for every variant. Without it, an equal one is assumed.",
  )
  weights?: VariantWeight[] | null;

  @Optional(
    () => DateTime,
    "Events and assignments from this time on do not count. Without it, there is no end.",
  )
  endsAt?: Date | null;

  @Optional(
    () => Boolean,
    "Whether the end was chosen before any result was seen; at first, false. If so, the final readout uses the more powerful t test, unless the experiment is amended.",
  )
  fixedHorizon?: boolean | null;

  @Optional(
    () => String,
    "The surface of the decision, and of readouts that name none. Without one, the whole log.",
  )
  surface?: string | null;

  @Optional(() => PrimaryInput, "Without one, readouts give no decision.")
  primary?: PrimaryInput | null;

  @Optional(
    () => [GuardrailInput],
    "What must not get worse for a variant to ship. One on the whole log's `LISTENS` or `ACTIVE_DAYS` replaces that check for deterioration.",
  )
  guardrails?: GuardrailInput[] | null;

  @Optional(() => Float, `${CAP_DESCRIPTION} Without it, nothing is capped.`)
  capPercentile?: number | null;

  @Optional(
    () => Int,
    "The version of `surface`'s satisfaction model to use. A first definition without it, or any with null, pins the newest or, if there is none, the first to be fitted.",
  )
  modelVersion?: number | null;
}

const BreakdownFieldEnum = enumOf<BreakdownField>(
  "BreakdownField",
  "What divides an experiment's users into segments.",
  {
    USER_ATTRIBUTE:
      "The attribute called `name`, as of each user's assignment. If the variant can change it, its changes need a `since`.",
    AGE_BAND: "Age as of assignment, cut at `ageBounds`.",
    GOAL: "The user's commonest goal cluster in the eight weeks before the week of assignment.",
  },
);

@InputType({
  description: `How to divide users into at most ${MOST_SEGMENTS} segments. Those who lack the attribute or age are left out. An \`aggregates\` key gets the latest values.`,
})
export class Breakdown {
  @Required(() => BreakdownFieldEnum, "What to divide by.")
  field!: BreakdownField;

  @Optional(() => String, "The attribute's name, for `USER_ATTRIBUTE`.")
  name?: string | null;

  @Required(() => [Int], "The last age of each band but the oldest, rising.", AGE_BOUNDS)
  ageBounds!: number[];
}
