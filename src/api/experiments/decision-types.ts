import { Float } from "type-graphql";
import type { Action } from "../../metrics/experiments/decision/decide-variant.js";
import type { DeteriorationStatus } from "../../metrics/experiments/decision/deterioration.js";
import type { GuardrailStatus } from "../../metrics/experiments/decision/guardrails.js";
import { USUAL } from "../costs.js";
import { enumOf, Hidden, Optional, Required } from "../fields.js";
import { Interval } from "../interval.js";
import { AggregateType, Policy } from "../policy.js";

const ActionEnum = enumOf<Action>("DecisionAction", "What to do with a variant.", {
  SHIP: "It wins on the primary metric, every guardrail holds, and nothing deteriorates.",
  DONT_SHIP: "It loses, breaches a guardrail, deteriorates, or has not earned shipping and is not running.",
  KEEP_RUNNING:
    "The data do not settle it yet, or the store lacks something that the reason names, such as a model.",
  INVALID: "The experiment cannot answer: a check of validity failed, or it ended with a single variant.",
});

const StatusEnum = enumOf<GuardrailStatus>("GuardrailStatus", "Where a guardrail's interval lies.", {
  HELD: "Wholly on the safe side of the margin.",
  BREACHED: "Wholly beyond the margin.",
  UNDECIDED: "Across the margin, or there is none yet, or the experiment is invalid.",
});

@AggregateType("One guardrail, for one variant.")
class GuardrailCheck {
  @Required(() => String, "The metric's name.")
  metric!: string;

  @Required(() => StatusEnum, "The conclusion.")
  status!: GuardrailStatus;

  @Required(() => Float, "As defined.")
  margin!: number;

  @Optional(
    () => Interval,
    "Of the difference, or for a relative margin of its share of the size of the control's mean, by the test in force. Null if there is none.",
  )
  interval!: Interval | null;
}

const DeteriorationEnum = enumOf<DeteriorationStatus>(
  "DeteriorationStatus",
  "Whether a watched metric fell.",
  {
    NOT_FOUND: "No interval is wholly below 0. This does not rule out a small loss, as a guardrail would.",
    SUSPECTED:
      "The plain interval is wholly below 0, but the sequential one, which is in force, is not. Nothing ships.",
    FOUND: "The interval in force is wholly below 0.",
    UNDECIDED: "There is no interval, a side has under 25 users, or the experiment is invalid.",
  },
);

@AggregateType(
  "Whether a variant drives users away, by one metric of the whole log: with CUPED, uncapped and uncorrected.",
)
class DeteriorationCheck {
  @Required(() => String, "The metric's name.")
  metric!: string;

  @Required(() => DeteriorationEnum, "The conclusion.")
  status!: DeteriorationStatus;

  @Optional(() => Float, "The variant's mean per user less the control's. Null if either has none.")
  difference!: number | null;

  @Optional(() => Float, "The difference over the control's mean. Null unless that is above 0.")
  lift!: number | null;

  @Optional(() => Interval, "Of the difference, for one look. Null if there is none.")
  interval!: Interval | null;

  @Optional(() => Interval, "Of the difference, however often one looks. Null if there is none.")
  sequentialInterval!: Interval | null;
}

@AggregateType("Ship or not, for one variant.")
class VariantDecision {
  @Required(() => String, "Its name.")
  variant!: string;

  @Required(() => ActionEnum, "What to do.")
  action!: Action;

  @Required(() => String, "What was found, and what to do.")
  reason!: string;

  @Policy({ rows: USUAL.guardrails })
  @Required(() => [GuardrailCheck], "In the definition's order.")
  guardrails!: GuardrailCheck[];

  @Policy({ rows: 2 })
  @Required(
    () => [DeteriorationCheck],
    "Listens and active days, but for one that a guardrail names. Empty if the assignments have no times.",
  )
  deterioration!: DeteriorationCheck[];
}

@AggregateType(
  "Ship or not. It follows the definition, over all users who pass its filter, whatever the readout's arguments.",
)
export class Decision {
  @Required(() => ActionEnum, "What to do.")
  action!: Action;

  @Optional(
    () => String,
    "The variant to ship: of several, the one with the best primary metric. Null unless the action is `SHIP`.",
  )
  variant!: string | null;

  @Required(() => String, "What was found, and what to do.")
  reason!: string;

  @Required(() => Boolean, "Whether the definition that it follows was changed after data had come.")
  amended!: boolean;

  @Policy({ rows: USUAL.variants - 1 })
  @Required(() => [VariantDecision], "Each variant but the control, best on the primary metric first.")
  variants!: VariantDecision[];

  @Hidden("it has its actions and statuses, but no reasons or figures.")
  hidden?: boolean;
}
