import { badInput } from "../../runtime/reprise-error.js";
import type { Reader } from "../../store/db/reader.js";
import { listOf } from "../../store/experiments/find-experiment.js";
import { listOutcomes, readOutcome } from "../../store/experiments/outcomes.js";
import type { Observations } from "./estimate.js";
import type { Measurement } from "./observe.js";

export async function observeOutcome(
  reader: Reader,
  measurement: Measurement,
  name: string,
): Promise<Observations> {
  const { cohort } = measurement;
  const { experiment, outcome } = await requireOutcome(reader, measurement, name);
  const y = new Float64Array(cohort.size).fill(NaN);
  const { users, values } = await readOutcome(reader, experiment, outcome);
  users.forEach((user, row) => {
    if (cohort.users.has(user)) y[cohort.positionOf(user)] = values[row];
  });
  return { kind: "mean", y };
}

/** The keys under which an outcome is stored. */
export async function requireOutcome(
  reader: Reader,
  { experiment }: Measurement,
  name: string,
): Promise<{ experiment: number; outcome: number }> {
  const outcomes = experiment ? await listOutcomes(reader, experiment.key) : [];
  const outcome = outcomes.find((known) => known.name === name);
  if (experiment && outcome) return { experiment: experiment.key, outcome: outcome.key };
  const known = listOf(outcomes.map((known) => known.name));
  throw badInput("outcome", name, `an outcome of the experiment's assignments (${known})`);
}
