import { REPEATS_WEEKS } from "../../../seeds/repeats.js";
import type { SimulationOptions } from "../../../seeds/simulation.js";
import { simulateWeekly, SURFACE } from "../../../seeds/weekly.js";
import { fitSatisfaction } from "../../metrics/satisfaction/fit-satisfaction.js";
import type { Store } from "../../store/db/store.js";
import { saveSurveys } from "../../store/events/surveys.js";
import { loadSimulation } from "./load-simulation.js";
import { seedExperiments } from "./seed-experiments.js";

export async function seedWeekly(store: Store, options: SimulationOptions): Promise<void> {
  const simulation = simulateWeekly({ ...options, weeks: REPEATS_WEEKS, surveyed: 0.5 });
  await loadSimulation(store, simulation);
  const users = Array.from(simulation.users(), ({ surveys, assignments }) => ({ surveys, assignments }));
  await store.write((writer) =>
    saveSurveys(
      writer,
      users.flatMap(({ surveys }) => surveys),
    ),
  );
  await fitSatisfaction(store, { surface: SURFACE, question: "this_week", seed: options.seed });
  await seedExperiments(
    store,
    users.flatMap(({ assignments }) => assignments),
  );
}
