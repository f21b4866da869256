import { readTotals } from "../../engine/read-totals.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { hasEvents } from "../../store/experiments/has-data.js";
import { listOutcomes } from "../../store/experiments/outcomes.js";
import type { Metric, MetricInput } from "../trend/metric.js";
import { analyse, type Analysis, type AnalysisOptions } from "./analysis.js";
import { basisOf, type Basis } from "./basis.js";
import type { Decision } from "./decision/decide.js";
import { readDecision } from "./decision/read-decision.js";
import { DEFAULT_METRICS, MOST_METRICS, parseMetrics, withObjectives } from "./objectives.js";
import { requireMetric } from "./obstacles.js";
import { resultsOf, type Results } from "./results.js";
import type { Trial } from "./trial.js";

/** The functions run only for the fields that are asked for. */
export interface Readout extends Results {
  analysis: Analysis;
  usersInSeveralVariants: number;
  basis: () => Promise<Basis>;
  decision: () => Promise<Decision | null>;
}

export async function readout(
  reader: Reader,
  trial: Trial,
  options: AnalysisOptions & { metrics?: Maybe<MetricInput[]> },
): Promise<Readout> {
  const metrics = options.metrics ? parseMetrics(options.metrics) : await defaultMetrics(reader, trial);
  const analysis = await analyse(reader, trial, metrics, options);
  if (options.metrics)
    for (const metric of metrics) await requireMetric(reader, analysis.measurement, metric);
  return {
    ...resultsOf(analysis.design, analysis),
    analysis,
    usersInSeveralVariants: analysis.enrolment.inSeveral,
    basis: () => basisOf(reader, analysis),
    decision: () => readDecision(reader, trial),
  };
}

/** The objectives, the outcomes and then the default signals, unless there are no events for those to count. */
async function defaultMetrics(reader: Reader, { experiment, timed }: Trial): Promise<Metric[]> {
  const outcomes = (await listOutcomes(reader, experiment.key)).slice(0, MOST_METRICS);
  const hasLog = timed && (await readTotals(reader)).events > 0;
  // With no outcomes, the signals are what the experiment is waiting for, even before its first event.
  const hasSignals = hasLog && (outcomes.length === 0 || (await hasEvents(reader, experiment.key)));
  return withObjectives(experiment.definition, [
    ...parseMetrics(outcomes.map(({ name }) => ({ outcome: name }))),
    ...(hasSignals ? DEFAULT_METRICS : []),
  ]);
}
