import { badInput, RepriseError } from "../../runtime/reprise-error.js";
import { LONGEST_LABEL, validId, validText } from "../../runtime/validation.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import {
  findDefinedMetric,
  listDefinedMetrics,
  type DefinedMetric,
} from "../../store/metrics/defined-metric.js";
import { METRIC_NAMES, type MetricDefinition, type MetricName } from "../../store/metrics/definition.js";
import { isBuiltIn, BUILT_IN_METRICS } from "./built-in-metrics.js";
import { parseMetric } from "./metric.js";
import { nameChecks } from "./resolve-metric.js";
import { validMetricDefinition } from "./valid-definition.js";

export const MOST_WARNINGS = 10;

export interface NamedMetric {
  name: string;
  description: string | null;
  builtIn: boolean;
  /** Null for a built-in metric that is defined by the week. */
  definition: MetricDefinition | null;
}

function builtInMetric(name: MetricName): NamedMetric {
  const { description, definition } = BUILT_IN_METRICS[name];
  return { name, description, definition, builtIn: true };
}

export function ownMetric({ name, description, definition }: DefinedMetric): NamedMetric {
  return { name, description, definition, builtIn: false };
}

/** The built-in metrics, and then the team's own by name. */
export async function listMetrics(reader: Reader): Promise<NamedMetric[]> {
  return [...METRIC_NAMES.map(builtInMetric), ...(await listDefinedMetrics(reader)).map(ownMetric)];
}

export async function findMetric(reader: Reader, name: string): Promise<NamedMetric | null> {
  if (isBuiltIn(name)) return builtInMetric(name);
  const defined = await findDefinedMetric(reader, name);
  return defined && ownMetric(defined);
}

/** Built-in names are in capitals and letter case counts, so a team may have its own "minutes" beside MINUTES. */
export function validOwnName(given: string): string {
  const name = validId("name", given, LONGEST_LABEL);
  if (isBuiltIn(name))
    throw badInput("name", name, "one that no built-in metric has, since those cannot be changed or deleted");
  return name;
}

/** A team's metric as it is stored. */
export function validDefinedMetric(given: {
  name: string;
  description?: Maybe<string>;
  definition: unknown;
}): DefinedMetric {
  return {
    name: validOwnName(given.name),
    description: validText("description", given.description ?? null),
    definition: validMetricDefinition(given.definition, "definition"),
  };
}

/** A message for each event, property or attribute in a definition that the store has yet to see, and may be a typo. */
export async function unseenNames(reader: Reader, define: MetricDefinition): Promise<string[]> {
  const messages: string[] = [];
  for (const check of nameChecks(reader, parseMetric({ define }, "metric"), "definition")) {
    try {
      await check();
    } catch (error) {
      if (!(error instanceof RepriseError && error.code === "BAD_USER_INPUT")) throw error;
      if (messages.push(error.message) === MOST_WARNINGS) break;
    }
  }
  return messages;
}
