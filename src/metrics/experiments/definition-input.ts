import { badInput, within } from "../../runtime/reprise-error.js";
import { LONGEST_LABEL, validId, validText } from "../../runtime/validation.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Definition } from "../../store/experiments/definition.js";
import { KEPT_METRIC, type Direction, type KeptMetric } from "../../store/metrics/definition.js";
import { parseMetric, type MetricInput } from "../definitions/metric.js";
import { validMetricDefinition } from "../definitions/valid-definition.js";
import { MOST_VARIANTS } from "./design.js";
import { guardrailsOf, MOST_METRICS, primaryOf } from "./objectives.js";

interface ObjectiveInput {
  metric: MetricInput;
  better?: Maybe<Direction>;
}

export interface ExperimentInput {
  name: string;
  control?: Maybe<string>;
  weights?: Maybe<{ variant: string; weight: number }[]>;
  endsAt?: Maybe<Date>;
  fixedHorizon?: Maybe<boolean>;
  surface?: Maybe<string>;
  primary?: Maybe<ObjectiveInput>;
  guardrails?: Maybe<(ObjectiveInput & { margin: number; relative: boolean })[]>;
  capPercentile?: Maybe<number>;
  modelVersion?: Maybe<number>;
}

const BLANK: Definition = {
  control: null,
  weights: null,
  endsAt: null,
  fixedHorizon: false,
  surface: null,
  primary: null,
  guardrails: [],
  capPercentile: null,
  models: [],
};

/** The earlier definition with the input's fields in place of its own: one left out is kept, and a null clears. */
export function applyInput(earlier: Definition | null, input: ExperimentInput): Definition {
  const kept = earlier ?? BLANK;
  const field = <Name extends keyof Definition, Given>(
    name: Name,
    given: Maybe<Given>,
    parse: (given: Given) => Definition[Name],
  ): Definition[Name] => {
    if (given === undefined) return kept[name];
    return given === null ? BLANK[name] : parse(given);
  };
  const definition: Definition = {
    control: field("control", input.control, (name) => validText("input.control", name, LONGEST_LABEL)),
    weights: field("weights", input.weights, parseWeights),
    endsAt: field("endsAt", input.endsAt, (time) => time.getTime()),
    fixedHorizon: field("fixedHorizon", input.fixedHorizon, (fixed) => fixed),
    surface: field("surface", input.surface, (name) => validText("input.surface", name, LONGEST_LABEL)),
    primary: field("primary", input.primary, (primary) => keptObjective(primary, "primary")),
    guardrails: field("guardrails", input.guardrails, (guardrails) =>
      guardrails.map((guardrail, index) => keptObjective(guardrail, `guardrails[${index}]`)),
    ),
    capPercentile: field("capPercentile", input.capPercentile, (percentile) =>
      within("input.capPercentile", percentile, 50, 100),
    ),
    models: kept.models,
  };
  checkObjectives(definition);
  return definition;
}

/** Its `name`, if it has one, must have been looked up. */
function keptObjective<Input extends ObjectiveInput>(
  objective: Input,
  where: string,
): Omit<Input, "metric"> & { metric: KeptMetric; better: Direction } {
  const { metric } = objective;
  const { better } = parseMetric(metric, `${where}.metric`);
  const define = metric.define ? validMetricDefinition(metric.define, `${where}.metric.define`) : null;
  return {
    ...objective,
    metric: KEPT_METRIC.parse({ ...metric, define }),
    better: objective.better ?? better,
  };
}

function parseWeights(weights: NonNullable<ExperimentInput["weights"]>): Definition["weights"] {
  if (within("the length of input.weights", weights.length, 0, MOST_VARIANTS) === 0) return null;
  const seen = new Set<string>();
  return weights.map((given, index) => {
    const variant = validId(`input.weights[${index}].variant`, given.variant, LONGEST_LABEL);
    if (seen.has(variant)) throw badInput(`input.weights[${index}].variant`, variant, "each variant once");
    seen.add(variant);
    if (!(given.weight > 0 && given.weight < 1e100))
      throw badInput(`input.weights[${index}].weight`, given.weight, "a number above 0");
    return { variant, weight: given.weight };
  });
}

function checkObjectives(definition: Definition): void {
  within("the length of input.guardrails", definition.guardrails.length, 0, MOST_METRICS);
  if (!primaryOf(definition) && definition.guardrails.length > 0)
    throw badInput("input.primary", null, "one, to go with the guardrails, or else guardrails: []");
  guardrailsOf(definition).forEach(({ metric, margin, relative }, index) => {
    if (margin < 0) throw badInput(`input.guardrails[${index}].margin`, margin, "0 or more");
    if (relative && metric.kind === "normalized")
      throw badInput(`input.guardrails[${index}].relative`, true, "false: a zScore has no lift");
  });
}
