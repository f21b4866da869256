import { simulateHabits } from "../../../seeds/habits.js";
import type { SimulationOptions } from "../../../seeds/simulation.js";
import type { Store } from "../../store/db/store.js";
import { loadSimulation } from "./load-simulation.js";

export function seedHabits(store: Store, options: SimulationOptions): Promise<void> {
  return loadSimulation(store, simulateHabits(options));
}
