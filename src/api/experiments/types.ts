import { Float, Int, ObjectType } from "type-graphql";
import { Hidden, Optional, Required } from "../fields.js";
import { DateTime, SafeInt } from "../scalars.js";
import { Decision } from "./decision-types.js";
import { DefinitionTerms, ExperimentDefinition } from "./definition-types.js";
import { Results } from "./result-types.js";

@ObjectType({ description: "Users assigned to variants, with or without a definition." })
export class Experiment extends DefinitionTerms {
  @Required(() => String, "As its assignments name it.")
  name!: string;

  @Optional(() => String, 'The defined control, else the variant called "control". Null if there is neither.')
  control!: string | null;

  @Required(() => [String], "The control first, then by name.")
  variants!: string[];

  @Required(() => [String], "The outcome columns of its assignments, by name.")
  outcomes!: string[];

  @Required(
    () => Boolean,
    "True until the log's end reaches `endsAt`, or the clock does if it has outcomes and its users have no events since assignment. False if its assignments have no times.",
  )
  running!: boolean;

  @Required(() => Boolean, "Whether any of its definitions is an amendment.")
  amended!: boolean;

  @Required(
    () => [ExperimentDefinition],
    "Every definition that it has had, oldest first. The last is in force.",
  )
  definitions!: ExperimentDefinition[];
}

@ObjectType({ description: "What a readout rests on. Each metric also says how many users it left out." })
class ReadoutBasis {
  @Optional(() => String, "The surface measured. Null for the whole log.")
  surface!: string | null;

  @Optional(() => DateTime, "The log's end. Null if the log covers no day.")
  dataEnd!: Date | null;

  @Required(
    () => Int,
    "The days of the experiment, up to the log's end, that the log does not cover. Counts in every variant lack what happened on them.",
  )
  uncoveredDays!: number;

  @Optional(
    () => Int,
    "The satisfaction model's version. Null unless `SATISFACTION` is among the metrics or decides, and its model is fitted.",
  )
  modelVersion!: number | null;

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

@ObjectType({ description: "An experiment's results." })
export class Readout extends Results {
  @Required(() => SafeInt, "Users who are left out for being assigned to several variants.")
  usersInSeveralVariants!: number;

  @Optional(() => Decision, "Null unless the definition names a primary metric.")
  decision!: unknown;

  @Required(() => ReadoutBasis, "What the figures rest on.")
  basis!: ReadoutBasis;

  @Hidden("some entrants are left out of `users` and of the metrics. `sampleRatio` counts them all.")
  hidden?: boolean;
}
