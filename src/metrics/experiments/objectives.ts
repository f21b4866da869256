import { badInput } from "../../runtime/reprise-error.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Definition } from "../../store/experiments/definition.js";
import { parseMetric, type Metric, type MetricInput } from "../trend/metric.js";

export type Direction = "HIGHER" | "LOWER";

export interface Objective {
  metric: Metric;
  better: Direction;
}

export interface Guardrail extends Objective {
  margin: number;
  relative: boolean;
}

export const MOST_METRICS = 50;

/** The signals that the study's listeners always meant as good, whatever their goal. */
const ALWAYS_POSITIVE = ["SAVES", "PLAYLIST_ADDS", "ARTIST_VIEWS", "ALBUM_VIEWS", "DOWNSTREAM"] as const;

export const DEFAULT_METRICS = [false, true].flatMap((normalized) =>
  ALWAYS_POSITIVE.map((metric) => parseMetric({ metric, normalized }, "metrics")),
);

export function parseMetrics(inputs: MetricInput[]): Metric[] {
  if (inputs.length > MOST_METRICS)
    throw badInput("metrics", `${inputs.length} long`, `at most ${MOST_METRICS}`);
  return inputs.map((input, index) => parseMetric(input, `metrics[${index}]`));
}

export function primaryOf(definition: Maybe<Definition>): Objective | null {
  const primary = definition?.primary;
  return primary ? { ...primary, metric: parseMetric(primary.metric, "primary.metric") } : null;
}

export function guardrailsOf(definition: Maybe<Definition>): Guardrail[] {
  return (definition?.guardrails ?? []).map((guardrail, index) => ({
    ...guardrail,
    metric: parseMetric(guardrail.metric, `guardrails[${index}].metric`),
  }));
}

/** The primary metric and the guardrails', and then `others`, each once. */
export function withObjectives(definition: Maybe<Definition>, others: Metric[]): Metric[] {
  const objectives = [primaryOf(definition) ?? [], guardrailsOf(definition)]
    .flat()
    .map(({ metric }) => metric);
  return [...new Map([...objectives, ...others].map((metric) => [metric.name, metric])).values()];
}
