import { inTheApp } from "../../../seeds/app/in-the-app.js";
import { simulateBots } from "../../../seeds/bots.js";
import { REPEATS_WEEKS } from "../../../seeds/repeats.js";
import type { SimulationOptions } from "../../../seeds/simulation.js";
import { simulateWeekly, SURFACE, type PlantedUser } from "../../../seeds/weekly.js";
import { defineExperiment } from "../../metrics/experiments/define.js";
import { fitSatisfaction } from "../../metrics/satisfaction/fit-satisfaction.js";
import { upsertUsers } from "../../store/catalog/upsert-catalog.js";
import type { Store } from "../../store/db/store.js";
import { saveSurveys } from "../../store/events/surveys.js";
import { saveAssignments } from "../../store/experiments/save-assignments.js";
import { loadSimulation } from "./load-simulation.js";

export async function seedWeekly(store: Store, options: SimulationOptions): Promise<void> {
  const simulation = simulateWeekly({ ...options, weeks: REPEATS_WEEKS, surveyed: 0.5 });
  await loadSimulation(store, inTheApp("weekly", simulation, options));
  const users = Array.from(simulation.users(), ({ surveys, assignments }) => ({ surveys, assignments }));
  const surveys = users.flatMap((user) => user.surveys);
  const assignments = users.flatMap((user) => user.assignments);
  await store.write((writer) => saveSurveys(writer, surveys));
  await fitSatisfaction(store, { surface: SURFACE, question: "this_week", seed: options.seed });
  // The bots come after the fit, so that the goals and the model describe people.
  const bots = simulateBots(options, simulation.tracks);
  await store.write((writer) => upsertUsers(writer, bots.users));
  await loadSimulation(store, bots);
  await seedExperiments(store, [...assignments, ...bots.assignments]);
}

/** The study's two experiments: production against a degraded ranker, and an A/A test. */
async function seedExperiments(store: Store, assignments: PlantedUser["assignments"]): Promise<void> {
  await store.write((writer) => saveAssignments(writer, assignments));
  for (const [name, control, hypothesis] of [
    ["ranker", "production", "A cheaper ranker picks worse tracks, and predicted satisfaction shows it."],
    ["aa", "control", "Both variants are the same, so nothing differs."],
  ]) {
    await defineExperiment(store, {
      name,
      control,
      hypothesis,
      surface: SURFACE,
      primary: { metric: { metric: "SATISFACTION" } },
      guardrails: [{ metric: { metric: "SKIP_RATE" }, margin: 0.03, relative: false }],
      secondary: [
        { metric: "MINUTES" },
        { name: "saves_per_impression" },
        { name: "revenue", wholeLog: true },
      ],
      users: { attributes: [{ name: "flag", notIn: ["bot"] }] },
    });
  }
}
