import { badInput } from "../../runtime/reprise-error.js";
import { LONGEST_LABEL, validId, validText } from "../../runtime/validation.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { listDefinedMetrics, type DefinedMetric } from "../../store/metrics/defined-metric.js";
import { METRIC_NAMES, type MetricDefinition } from "../../store/metrics/definition.js";
import { BUILT_IN_METRICS } from "./built-in-metrics.js";
import { validMetricDefinition } from "./valid-definition.js";

export interface NamedMetric {
  name: string;
  description: string | null;
  builtIn: boolean;
  /** Null for a built-in metric that is not a tally of events. */
  definition: MetricDefinition | null;
}

/** The built-in metrics, and then the team's own by name. */
export async function listMetrics(reader: Reader): Promise<NamedMetric[]> {
  return [
    ...METRIC_NAMES.map((name) => ({ name, builtIn: true, ...BUILT_IN_METRICS[name] })),
    ...(await listDefinedMetrics(reader)).map((metric) => ({ ...metric, builtIn: false })),
  ];
}

/** A team's metric as it is stored. */
export function validDefinedMetric(given: {
  name: string;
  description?: Maybe<string>;
  definition: unknown;
}): DefinedMetric {
  const name = validId("name", given.name, LONGEST_LABEL);
  if (METRIC_NAMES.some((builtIn) => builtIn === name))
    throw badInput("name", name, "one that no built-in metric has");
  return {
    name,
    description: validText("description", given.description ?? null),
    definition: validMetricDefinition(given.definition, "definition"),
  };
}
