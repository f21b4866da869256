import { badInput, quote } from "../../runtime/reprise-error.js";
import { unknownName } from "../../runtime/unknown-name.js";
import { listedIn, type AttributeFilter } from "../../store/catalog/filters.js";
import { requireAttribute, requireEventName, requireProperty } from "../../store/catalog/known-names.js";
import type { Reader } from "../../store/db/reader.js";
import { findDefinedMetric, listDefinedMetrics } from "../../store/metrics/defined-metric.js";
import { METRIC_NAMES } from "../../store/metrics/definition.js";
import { listProperties } from "../catalog/properties.js";
import { findSurface } from "../weeks/surface.js";
import { isBuiltIn } from "./built-in-metrics.js";
import { isTallied, measuresOf, notOneMetric, parseMetric, type Metric, type MetricInput } from "./metric.js";

/**
 * A metric that a question asks for. A surface, event, property or attribute that the question itself names must be in
 * the store. `kept` are an experiment's own metrics, whose names mean what they did when it was defined.
 */
export async function resolveMetric(
  reader: Reader,
  input: MetricInput,
  where: string,
  kept: MetricInput[] = [],
): Promise<Metric> {
  const metric = parseMetric(await lookUpName(reader, input, where, kept), where);
  if (metric.surface !== null) await findSurface(reader, metric.surface, `${where}.surface`);
  if (input.define) await requireNames(reader, metric, `${where}.define`);
  return metric;
}

/** The same input, with the built-in metric or the definition that its `name` stands for. */
export async function lookUpName(
  reader: Reader,
  input: MetricInput,
  where: string,
  kept: MetricInput[] = [],
): Promise<MetricInput> {
  const { name, metric, define, outcome } = input;
  if (typeof name !== "string") return input;
  if ((metric ?? define ?? outcome ?? null) !== null) throw notOneMetric(where);
  if (isBuiltIn(name)) return { ...input, name: null, metric: name };
  const found =
    kept.find((own) => own.name === name)?.define ?? (await findDefinedMetric(reader, name))?.definition;
  if (found) return { ...input, define: found };
  const defined = (await listDefinedMetrics(reader)).map((known) => known.name);
  throw unknownName(`${where}.name`, name, "the name of a metric", [...defined, ...METRIC_NAMES]);
}

/** Refuses a metric that names an event, a property or an attribute that the store has never seen. */
export async function requireNames(reader: Reader, metric: Metric, where: string): Promise<void> {
  for (const check of nameChecks(reader, metric, where)) await check();
}

/** A check for each name in a metric, which throws if the store has never seen it. */
export function* nameChecks(reader: Reader, metric: Metric, where: string): Iterable<() => Promise<void>> {
  if (!isTallied(metric) || metric.builtIn) return;
  for (const [index, { classes, property, properties, tracks }] of measuresOf(metric).entries()) {
    const own = `${where}.${index === 0 ? "measure" : "per"}`;
    for (const name of classes.flatMap(({ names }) => names ?? []))
      yield () => requireEventName(reader, `${own}.events.names`, name);
    if (property !== null) yield () => requireProperty(reader, `${own}.property`, property);
    for (const condition of properties ?? []) {
      yield () => requireProperty(reader, `${own}.events.properties.name`, condition.name);
      yield () => refuseMisspeltValue(reader, `${own}.events.properties`, condition);
    }
    for (const { name } of tracks?.attributes ?? [])
      yield () => requireAttribute(reader, "tracks", `${own}.events.tracks.attributes.name`, name);
  }
}

/** A value may be yet to come. But one that differs from a stored one only in letter case, as "iOS" from "ios", is a slip. */
async function refuseMisspeltValue(reader: Reader, where: string, condition: AttributeFilter): Promise<void> {
  const property = (await listProperties(reader, condition.name)).at(0);
  if (!property || property.hasMoreValues) return;
  const { values, isIn } = listedIn(condition, where);
  const known = new Map(property.values.map((value) => [value.toLowerCase(), value]));
  for (const value of values) {
    const twin = known.get(value.toLowerCase());
    if (twin !== undefined && !property.values.includes(value) && !values.includes(twin))
      throw badInput(`${where}.${isIn ? "in" : "notIn"}`, value, `${quote(twin)}, as events spell it`);
  }
}
