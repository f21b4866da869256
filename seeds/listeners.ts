import { Random } from "../src/runtime/random.js";
import type { Listener, SimulationOptions } from "./simulation.js";

const COUNTRIES = { FR: 0.4, BR: 0.25, DE: 0.2, GB: 0.1, MX: 0.05 };

/** The users that every part of the simulated service shares. A third are in each of the study's age bands. */
export function simulateListeners({ size, seed }: SimulationOptions): Listener[] {
  const random = new Random(seed);
  return Array.from({ length: size }, (_, index) => ({
    id: `u${String(index).padStart(6, "0")}`,
    age: random.pick([
      16 + random.below(6),
      22 + random.below(6),
      28 + Math.floor(Math.min(45, random.exponential(11))),
    ]),
    attributes: {
      country: Object.keys(COUNTRIES)[random.weighted(Object.values(COUNTRIES))],
      plan: random.chance(0.6) ? "premium" : "free",
    },
  }));
}
