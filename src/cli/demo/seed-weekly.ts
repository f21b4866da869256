import { REPEATS_WEEKS } from "../../../seeds/repeats.js";
import type { SimulationOptions } from "../../../seeds/simulation.js";
import { simulateWeekly, SURFACE, type PlantedUser } from "../../../seeds/weekly.js";
import { defineExperiment } from "../../metrics/experiments/define.js";
import { fitSatisfaction } from "../../metrics/satisfaction/fit-satisfaction.js";
import type { Store } from "../../store/db/store.js";
import { saveSurveys } from "../../store/events/surveys.js";
import { saveAssignments } from "../../store/experiments/save-assignments.js";
import { loadSimulation } from "./load-simulation.js";

export async function seedWeekly(store: Store, options: SimulationOptions): Promise<void> {
  const simulation = simulateWeekly({ ...options, weeks: REPEATS_WEEKS, surveyed: 0.5 });
  await loadSimulation(store, simulation);
  const users = Array.from(simulation.users(), ({ surveys, assignments }) => ({ surveys, assignments }));
  const surveys = users.flatMap((user) => user.surveys);
  const assignments = users.flatMap((user) => user.assignments);
  await store.write((writer) => saveSurveys(writer, surveys));
  await fitSatisfaction(store, { surface: SURFACE, question: "this_week", seed: options.seed });
  await seedExperiments(store, assignments);
}

/** The study's two experiments: production against a degraded ranker, and an A/A test. */
async function seedExperiments(store: Store, assignments: PlantedUser["assignments"]): Promise<void> {
  await store.write((writer) => saveAssignments(writer, assignments));
  for (const [name, control] of [
    ["ranker", "production"],
    ["aa", "control"],
  ]) {
    await defineExperiment(store, {
      name,
      control,
      surface: SURFACE,
      primary: { metric: { metric: "SATISFACTION" } },
      guardrails: [{ metric: { metric: "SKIP_RATE" }, margin: 0.03, relative: false }],
    });
  }
}
