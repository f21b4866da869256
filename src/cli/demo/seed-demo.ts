import type { SimulationOptions } from "../../../seeds/simulation.js";
import type { Store } from "../../store/db/store.js";
import { fitFeedback } from "./fit-feedback.js";
import { seedConcert } from "./seed-concert.js";
import { seedHabits } from "./seed-habits.js";
import { seedRepeats } from "./seed-repeats.js";
import { seedWeekly } from "./seed-weekly.js";

/** In order: a step may fit models on what the steps before it stored. */
const STEPS: ((store: Store, options: SimulationOptions) => Promise<void>)[] = [
  seedRepeats,
  seedHabits,
  seedConcert,
  seedWeekly,
  fitFeedback,
];

/** Fills an empty store with the simulated service. */
export async function seedDemo(
  store: Store,
  options: SimulationOptions,
  onProgress?: (done: number, steps: number) => void,
): Promise<void> {
  for (const [index, step] of STEPS.entries()) {
    await step(store, options);
    onProgress?.(index + 1, STEPS.length);
  }
}
