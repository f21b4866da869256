import { Float, Int, ObjectType } from "type-graphql";
import type { Direction } from "../../metrics/experiments/objectives.js";
import { type DefinitionPart, DEFINITION_PARTS } from "../../store/experiments/compare-definitions.js";
import { USUAL } from "../costs.js";
import { enumOf, Optional, Required } from "../fields.js";
import { AggregateType, Policy } from "../policy.js";
import { DateTime } from "../scalars.js";
import { DirectionEnum } from "./inputs.js";

const PartEnum = enumOf<DefinitionPart>("DefinitionPart", "A part of a definition that can be amended.", {
  PRIMARY: "The primary metric or its direction.",
  GUARDRAILS: "A guardrail, its direction or its margin.",
  END: "`endsAt`.",
  HORIZON: "`fixedHorizon`.",
  CONTROL: "Which variant is the control.",
  WEIGHTS: "The planned split. It is the only amendment that leaves the fixed-horizon test in force.",
  SURFACE: "The surface.",
  CAP: "`capPercentile`.",
  MODEL: "The version of the satisfaction model.",
});

@AggregateType("A metric that the decision rests on.")
class Objective {
  @Required(() => String, "Its name in readouts.")
  metric!: string;

  @Required(() => DirectionEnum, "Which way it should move.")
  better!: Direction;

  @Optional(() => Float, "The harm that a guardrail tolerates. Null for the primary metric.")
  margin?: number;

  @Optional(
    () => Boolean,
    "Whether the margin is a share of the control's mean. Null for the primary metric.",
  )
  relative?: boolean;
}

@AggregateType("A variant's planned part of the users.")
class DefinedWeight {
  @Required(() => String, "The variant's name.")
  variant!: string;

  @Required(() => Float, "As it was given.")
  weight!: number;
}

/** The fields that an experiment shares with each of its definitions. */
@ObjectType()
export abstract class DefinitionTerms {
  @Optional(() => DateTime, "Null if it has no end.")
  endsAt!: Date | null;

  @Required(
    () => Boolean,
    "Whether its end is defined as chosen before any result was seen. A readout's `basis.sequential` says which test is in force.",
  )
  fixedHorizon!: boolean;

  @Optional(() => String, "The defined surface. Null if there is none.")
  surface!: string | null;

  @Optional(() => Objective, "Null if none is defined.")
  primary!: Objective | null;

  @Policy({ rows: USUAL.guardrails })
  @Required(() => [Objective], "As defined.")
  guardrails!: Objective[];
}

@AggregateType("One of an experiment's definitions, whole.")
export class ExperimentDefinition extends DefinitionTerms {
  @Required(() => Int, "Its number, from 1.")
  version!: number;

  @Optional(() => DateTime, "When it was made. Null if it comes from a store or an export that did not say.")
  definedAt!: Date | null;

  @Required(() => Boolean, "Whether it has `amendments`. A first definition never does.")
  amended!: boolean;

  @Policy({ rows: DEFINITION_PARTS.length })
  @Required(
    () => [PartEnum],
    "What it changed after data had come: an outcome, or an event of a user since their assignment.",
  )
  amendments!: DefinitionPart[];

  @Optional(() => String, "Null if it names no control.")
  control!: string | null;

  @Policy({ rows: USUAL.variants })
  @Optional(() => [DefinedWeight], "Null if an equal split is assumed.")
  weights!: DefinedWeight[] | null;

  @Optional(() => Float, "Null if nothing is capped.")
  capPercentile!: number | null;

  @Required(() => Int, "The version of its surface's satisfaction model that it uses, fitted yet or not.")
  modelVersion!: number;
}
