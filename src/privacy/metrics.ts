import { isTallied, type Metric, type MetricInput } from "../metrics/definitions/metric.js";
import { forbidden, type PublicView } from "./rule.js";
import { requirePublicContext } from "./surfaces.js";

/** Call it before the metric is looked up, since the errors of that list names that may be rare. */
export async function requirePublicMetric(
  { reader }: PublicView,
  { define, window, surface }: MetricInput,
  where: string,
): Promise<void> {
  // A filter on one session or track picks out its user, and so does the difference of two filters.
  if (define) throw forbidden("define a metric, only name one that `metrics` lists");
  // Two windows differ by the few users who have finished only one of them.
  if (window) throw forbidden("choose a window, only read those of an experiment's own metrics");
  await requirePublicContext(reader, `${where}.surface`, (surface ?? "") || null);
}

/**
 * Whether the team defined a metric. It may then count events that very few users have, such as purchases, so having
 * enough active users does not show that enough are behind it.
 */
export function isTeamsOwn(metric: Metric): boolean {
  return isTallied(metric) && metric.builtIn === null;
}
