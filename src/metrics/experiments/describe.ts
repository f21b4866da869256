import type { Reader } from "../../store/db/reader.js";
import type { DefinitionPart } from "../../store/experiments/compare-definitions.js";
import type { DefinitionVersion } from "../../store/experiments/definition-history.js";
import { pinnedVersion, type Definition } from "../../store/experiments/definition.js";
import type { Experiment } from "../../store/experiments/experiment.js";
import { listOutcomes } from "../../store/experiments/outcomes.js";
import { guardrailsOf, primaryOf, type Objective } from "./objectives.js";
import { amendmentsOf, openTrial, type Trial } from "./trial.js";

type Named = Omit<Objective, "metric"> & { metric: string };

/** What an experiment and each of its definitions both show. */
interface SharedFields {
  endsAt: Date | null;
  fixedHorizon: boolean;
  surface: string | null;
  primary: Named | null;
  guardrails: Named[];
}

interface DescribedVersion extends SharedFields, Pick<Definition, "control" | "weights" | "capPercentile"> {
  version: number;
  definedAt: Date | null;
  amended: boolean;
  amendments: DefinitionPart[];
  modelVersion: number;
}

/** The functions run only for the fields that are asked for, since most of them read the assignments. */
export interface DescribedExperiment extends SharedFields {
  name: string;
  amended: boolean;
  definitions: () => DescribedVersion[];
  trial: () => Promise<Trial>;
  control: () => Promise<string | null>;
  variants: () => Promise<string[]>;
  running: () => Promise<boolean>;
  outcomes: () => Promise<string[]>;
}

export function describeExperiment(reader: Reader, experiment: Experiment): DescribedExperiment {
  const { key, name, definition, history } = experiment;
  let opened: Promise<Trial> | undefined;
  const trial = (): Promise<Trial> => (opened ??= openTrial(reader, experiment));
  return {
    name,
    ...sharedFieldsOf(definition),
    amended: amendmentsOf(experiment).length > 0,
    definitions: () => history.map(describeVersion),
    trial,
    control: async () => (await trial()).control,
    variants: async () => (await trial()).variants,
    running: async () => (await trial()).running,
    outcomes: async () => (await listOutcomes(reader, key)).map((outcome) => outcome.name),
  };
}

function describeVersion(
  { definition, definedAt, amendments }: DefinitionVersion,
  index: number,
): DescribedVersion {
  const { control, weights, capPercentile, surface } = definition;
  return {
    version: index + 1,
    definedAt: definedAt === null ? null : new Date(definedAt),
    amended: amendments.length > 0,
    amendments,
    ...sharedFieldsOf(definition),
    control,
    weights,
    capPercentile,
    modelVersion: pinnedVersion(definition, surface),
  };
}

function sharedFieldsOf(definition: Definition | null): SharedFields {
  const named = (objective: Objective): Named => ({ ...objective, metric: objective.metric.name });
  const primary = primaryOf(definition);
  return {
    endsAt: typeof definition?.endsAt === "number" ? new Date(definition.endsAt) : null,
    fixedHorizon: definition?.fixedHorizon ?? false,
    surface: definition?.surface ?? null,
    primary: primary && named(primary),
    guardrails: guardrailsOf(definition).map(named),
  };
}
