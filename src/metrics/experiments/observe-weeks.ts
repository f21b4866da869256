import { reduce } from "../../engine/reduce.js";
import { groupBy } from "../../runtime/collections/group-by.js";
import type { Reader } from "../../store/db/reader.js";
import { isTallied, surfaceNameOf, type LogMetric, type TalliedMetric } from "../definitions/metric.js";
import { planPeriods } from "../measures/plan-periods.js";
import { weeklyRule } from "../trend/weekly-rule.js";
import type { WeeklyRule } from "../trend/weekly-value.js";
import { surfaceQuestion } from "../weeks/surface.js";
import type { Observations } from "./estimate.js";
import { MEAN_OF_WEEKS, MEAN_OF_Z_SCORES } from "./mean-of-weeks.js";
import {
  leaveOutUnfinished,
  modelVersionFor,
  surfaceFor,
  windowOf,
  type Measurement,
} from "./measurement.js";
import { withPredictions } from "./observe-survey.js";
import { joinColumns } from "./observed-users.js";

/** Observes metrics that have one window and are means over whole weeks. `nth` narrows them to that week. */
export async function observeWeeks(
  reader: Reader,
  measurement: Measurement,
  metrics: LogMetric[],
  nth: number | null,
): Promise<[LogMetric, Observations][]> {
  const { observedUsers, keys } = measurement;
  const found: [LogMetric, Observations][] = [];
  for (const some of groupBy(
    metrics,
    (metric) => surfaceNameOf(metric, measurement.surface.name) ?? "",
  ).values()) {
    const surface = await surfaceFor(reader, measurement, some[0]);
    const window = windowOf(some[0]);
    const question = { ...surfaceQuestion(surface), observedUsers, window, nth };
    const projected = new Map<LogMetric, WeeklyRule>();
    const keep = async (measured: LogMetric[], parts: Float64Array[][]): Promise<void> => {
      const columns = joinColumns(parts, measured.length, keys.size);
      await leaveOutUnfinished(reader, measurement, window, columns);
      for (const [index, metric] of measured.entries()) {
        const [rule, y] = [projected.get(metric), columns[index]];
        if (metric.kind === "survey" && rule?.kind === "survey") {
          const answers = { surface, question: metric.question, rule, y };
          found.push([metric, await withPredictions(reader, measurement, question, answers)]);
        } else found.push([metric, { kind: "mean", y }]);
      }
    };

    const others: TalliedMetric[] = [];
    for (const metric of some) {
      const rule = await weeklyRule(reader, surface, metric, modelVersionFor(measurement, surface.name));
      if (rule) projected.set(metric, rule);
      else if (isTallied(metric)) others.push(metric);
    }
    if (projected.size > 0) {
      const rules = [...projected.values()];
      await keep([...projected.keys()], await reduce(reader, MEAN_OF_WEEKS, { ...question, rules }, keys));
    }
    if (others.length > 0) {
      const plan = await planPeriods(
        reader,
        surface.key,
        others.map(({ measure }) => measure),
      );
      await keep(others, await reduce(reader, MEAN_OF_Z_SCORES, { ...question, plan }, keys));
    }
  }
  return found;
}
