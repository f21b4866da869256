import { Float, Int } from "type-graphql";
import { SCAN, STATEMENT, USUAL } from "../costs.js";
import { Hidden, Optional, Required, type OnDemand } from "../fields.js";
import { AggregateType, Policy } from "../policy.js";
import { DateTime, SafeInt } from "../scalars.js";
import { Decision } from "./decision-types.js";
import { DefinitionTerms, ExperimentDefinition } from "./definition-types.js";
import { Results } from "./result-types.js";

@AggregateType("Users assigned to variants, with or without a definition.")
export class Experiment extends DefinitionTerms {
  @Required(() => String, "As its assignments name it.")
  name!: string;

  @Policy({ cost: { each: STATEMENT } })
  @Optional(() => String, 'The defined control, else the variant called "control". Null if there is neither.')
  control!: OnDemand<string | null>;

  @Policy({ rows: USUAL.variants, cost: { each: STATEMENT } })
  @Required(() => [String], "The control first, then by name.")
  variants!: OnDemand<string[]>;

  @Policy({ rows: 4, cost: { each: STATEMENT } })
  @Required(() => [String], "The outcome columns of its assignments, by name.")
  outcomes!: OnDemand<string[]>;

  @Policy({ cost: { each: STATEMENT } })
  @Required(
    () => Boolean,
    "True until the log's end reaches `endsAt`, or the clock does if it has outcomes and its users have no events since assignment. False if its assignments have no times.",
  )
  running!: OnDemand<boolean>;

  @Required(() => Boolean, "Whether any of its definitions is an amendment.")
  amended!: boolean;

  @Policy({ rows: 2 })
  @Required(
    () => [ExperimentDefinition],
    "Every definition that it has had, oldest first. The last is in force.",
  )
  definitions!: OnDemand<ExperimentDefinition[]>;
}

@AggregateType("What a readout rests on. Each metric also says how many users it left out.")
class ReadoutBasis {
  @Optional(() => String, "The surface measured. Null for the whole log.")
  surface!: string | null;

  @Optional(() => DateTime, "The log's end. Null if the log covers no day.")
  dataEnd!: OnDemand<Date | null>;

  @Required(
    () => Int,
    "The days of the experiment, up to the log's end, that the log does not cover. Counts in every variant lack what happened on them.",
  )
  uncoveredDays!: OnDemand<number>;

  @Optional(
    () => Int,
    "The satisfaction model's version. Null unless `SATISFACTION` is among the metrics or decides, and its model is fitted.",
  )
  modelVersion!: OnDemand<number | null>;

  @Required(
    () => Boolean,
    "Whether verdicts go by the sequential test. False only once a fixed horizon has passed, with no amendment but to the weights.",
  )
  sequential!: boolean;

  @Required(
    () => Boolean,
    "Whether any of the metrics was adjusted by its count in the 28 days before assignment. Each says so itself.",
  )
  cuped!: boolean;

  @Optional(() => Float, "The percentile at which values are capped. Null without capping.")
  capPercentile!: number | null;
}

@AggregateType("An experiment's results.")
export class Readout extends Results {
  @Required(() => SafeInt, "Users who are left out for being assigned to several variants.")
  usersInSeveralVariants!: number;

  @Policy({ cost: { each: 3 * SCAN } })
  @Optional(() => Decision, "Null unless the definition names a primary metric.")
  decision!: OnDemand<Decision | null>;

  @Policy({ cost: { each: 2 * STATEMENT } })
  @Required(() => ReadoutBasis, "What the figures rest on.")
  basis!: OnDemand<ReadoutBasis>;

  @Hidden("some entrants are left out of `users` and of the metrics. `sampleRatio` counts them all.")
  hidden?: boolean;
}
