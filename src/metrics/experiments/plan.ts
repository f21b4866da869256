import { badInput, RepriseError, within } from "../../runtime/reprise-error.js";
import { contributorsOf, orNull } from "../../stats/inference/moments.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import type { MetricInput } from "../definitions/metric.js";
import { resolveMetric } from "../definitions/resolve-metric.js";
import { MOST_VARIANTS } from "./design.js";
import { estimateGroups } from "./estimate.js";
import { ALPHA, FEWEST_USERS_A_SIDE } from "./judge.js";
import { usersNeeded } from "./power.js";
import { rehearse, type RehearsalOptions } from "./rehearsal.js";

interface PlanQuestion extends RehearsalOptions {
  metric: MetricInput;
  lift?: Maybe<number>;
  difference?: Maybe<number>;
  variants: number;
  power: number;
}

interface Plan {
  usersAvailable: number;
  mean: number | null;
  standardDeviation: number | null;
  usersPerVariant: number | null;
  fixedHorizonUsersPerVariant: number | null;
}

/** An effect under this many deviations would take more people than there are. */
const SMALLEST_EFFECT = 1e-6;

/** The users that an equal split needs, from the variance that the metric had in the log's last weeks. */
export async function planExperiment(reader: Reader, question: PlanQuestion): Promise<Plan> {
  const metric = await resolveMetric(reader, question.metric, "metric");
  const [lift, difference] = [question.lift ?? null, question.difference ?? null];
  if ((lift === null) === (difference === null))
    throw new RepriseError("BAD_USER_INPUT", "Give one of lift and difference.");
  if (lift === 0 || difference === 0)
    throw badInput(lift === 0 ? "lift" : "difference", 0, "an effect to look for");
  if (lift !== null && metric.kind === "normalized")
    throw badInput("lift", lift, "none: a zScore has no lift, so give difference");
  const alpha = ALPHA / (within("variants", question.variants, 2, MOST_VARIANTS) - 1);
  const power = within("power", question.power, 0.5, 0.999);

  const { users, observed } = await rehearse(reader, question, [metric]);
  const [estimate] = estimateGroups(observed[0], new Int32Array(users.length), 1);
  const { n, mean, variance } = estimate;
  const deviation = Math.sqrt(n * variance);
  const effect = Math.abs(difference ?? (lift ?? 0) * mean) / deviation;
  const needed =
    Number.isFinite(effect) && effect > SMALLEST_EFFECT ? usersNeeded(effect, alpha, power) : null;
  const fewest = (FEWEST_USERS_A_SIDE * n) / contributorsOf(estimate);
  // Some of those assigned will have no value, such as no baseline.
  const toAssign = (valued: number): number => Math.ceil((Math.max(valued, fewest) * users.length) / n);
  return {
    usersAvailable: users.length,
    mean: orNull(mean),
    standardDeviation: orNull(deviation),
    usersPerVariant: needed && toAssign(needed.sequential),
    fixedHorizonUsersPerVariant: needed && toAssign(needed.fixed),
  };
}
