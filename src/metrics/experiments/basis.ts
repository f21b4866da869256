import { dayOf } from "../../runtime/calendar.js";
import type { Reader } from "../../store/db/reader.js";
import { readCoverage, type Coverage } from "../coverage/coverage.js";
import { SATISFACTION_MODELS } from "../satisfaction/satisfaction-model.js";
import type { Metric } from "../trend/metric.js";
import type { Analysis } from "./analysis.js";
import { withObjectives } from "./objectives.js";
import { earliest, modelVersionFor } from "./measurement.js";
import type { ObservedUsers } from "./observed-users.js";

/** What a readout rests on. The functions run only when asked for: reading the clock makes an answer uncacheable. */
export interface Basis {
  surface: string | null;
  dataEnd: () => Date | null;
  uncoveredDays: () => number;
  modelVersion: () => Promise<number | null>;
  sequential: boolean;
  cuped: boolean;
  capPercentile: number | null;
}

export async function basisOf(reader: Reader, analysis: Analysis): Promise<Basis> {
  const { design, judged, measurement } = analysis;
  const coverage = await readCoverage(reader);
  return {
    surface: measurement.surface.name,
    dataEnd: () => (Number.isFinite(coverage.end) ? new Date(coverage.end) : null),
    uncoveredDays: () => uncoveredDays(coverage, measurement.observedUsers),
    modelVersion: () => modelVersionOf(reader, analysis),
    sequential: design.test === "sequential",
    cuped: judged.metrics.some(({ cuped }) => cuped),
    capPercentile: measurement.capPercentile,
  };
}

/** Counts from the first assignment to the experiment's end, or to the last covered day if that is earlier. */
function uncoveredDays(coverage: Coverage, { assignedAt, endsAt }: ObservedUsers): number {
  const first = dayOf(earliest(assignedAt));
  const last = Math.min(dayOf(endsAt - 1), coverage.spans.at(-1)?.last ?? -Infinity);
  return Math.max(0, last - first + 1) - coverage.countCovered(first, last);
}

/** The version of the model behind the readout's own satisfaction metric, or else behind the decision's. */
async function modelVersionOf(reader: Reader, { metrics, measurement }: Analysis): Promise<number | null> {
  const definition = measurement.experiment?.definition ?? null;
  const isPredicted = ({ kind }: Metric): boolean => kind === "SATISFACTION";
  const shown = metrics.find(isPredicted);
  const metric = shown ?? withObjectives(definition, []).find(isPredicted);
  if (!metric) return null;
  const own = shown ? measurement.surface.name : (definition?.surface ?? null);
  const surface = metric.wholeLog ? null : own;
  const model = await SATISFACTION_MODELS.find(reader, surface, modelVersionFor(measurement, surface));
  return model?.version ?? null;
}
