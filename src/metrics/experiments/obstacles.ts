import { quote, RepriseError, type ErrorCode } from "../../runtime/reprise-error.js";
import { UNKNOWN } from "../../store/catalog/keys.js";
import { requireSurfaceName } from "../../store/catalog/known-names.js";
import type { Reader } from "../../store/db/reader.js";
import { pinnedVersion } from "../../store/experiments/definition.js";
import { findSurvey } from "../satisfaction/find-survey.js";
import { SATISFACTION_MODELS } from "../satisfaction/satisfaction-model.js";
import type { Metric } from "../trend/metric.js";
import { definedSurface, type Surface } from "../weeks/surface.js";
import { requireOutcome } from "./observe-outcome.js";
import type { Measurement } from "./observe.js";

/** The errors that mean that something is not in the store, and not that the store failed. */
const NOT_THERE: ErrorCode[] = ["BAD_USER_INPUT", "MODEL_NOT_FITTED"];

/** Why a metric cannot be measured, if it cannot: it lacks times of assignment, an outcome, a model or a question. */
export function obstacleTo(
  reader: Reader,
  measurement: Measurement,
  metric: Metric,
): Promise<RepriseError | null> {
  return refusalOf(requireMetric(reader, measurement, metric));
}

/** For metrics that a question names itself, an obstacle is an error. */
export async function requireMetrics(
  reader: Reader,
  measurement: Measurement,
  metrics: Metric[],
): Promise<void> {
  for (const metric of metrics) await requireMetric(reader, measurement, metric);
}

/** A defined surface may be yet to come, or misspelt. Either way its zeros say nothing about the variants. */
export async function whySurfaceIsEmpty(reader: Reader, { name, key }: Surface): Promise<string | undefined> {
  if (name === null || key !== UNKNOWN) return undefined;
  return (await refusalOf(requireSurfaceName(reader, "the defined surface", name)))?.message;
}

async function requireMetric(reader: Reader, measurement: Measurement, metric: Metric): Promise<void> {
  const { experiment } = measurement;
  if (metric.kind === "outcome") {
    await requireOutcome(reader, measurement, metric.outcome);
    return;
  }
  if (experiment && !experiment.timed) {
    const message = `The assignments of ${quote(experiment.name)} have no assigned_at, so only its outcomes can be read.`;
    throw new RepriseError("BAD_USER_INPUT", message);
  }
  const surface = metric.wholeLog ? await definedSurface(reader, null) : measurement.surface;
  if (metric.kind === "SURVEYED_SATISFACTION") await findSurvey(reader, surface, metric.question);
  if (metric.kind === "SATISFACTION") {
    const version = experiment?.definition && pinnedVersion(experiment.definition, surface.name);
    await SATISFACTION_MODELS.require(reader, surface.name, version);
  }
}

async function refusalOf(check: Promise<void>): Promise<RepriseError | null> {
  try {
    await check;
    return null;
  } catch (error) {
    if (error instanceof RepriseError && NOT_THERE.includes(error.code)) return error;
    throw error;
  }
}
