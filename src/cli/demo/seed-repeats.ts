import { inTheApp } from "../../../seeds/app/in-the-app.js";
import { simulateListeners } from "../../../seeds/listeners.js";
import { simulateRepeats } from "../../../seeds/repeats.js";
import type { SimulationOptions } from "../../../seeds/simulation.js";
import { upsertUsers } from "../../store/catalog/upsert-catalog.js";
import type { Store } from "../../store/db/store.js";
import { loadSimulation } from "./load-simulation.js";

/**
 * The chance of a listen rises from 66% at play 2 to 88% at play 18, and falls to 39% at play 40. That is steeper than
 * the study's curve, whose rise a couple of thousand users would not show on all three curves among the demo's many
 * short histories.
 */
const NEW_RELEASES = { intercept: 0.2, linear: 0.108, quadratic: -0.003 };

/** Large enough for a couple of thousand users to show a false rise on each of the tracks that people drop. */
const DROPPED_SHARE = 0.2;

export async function seedRepeats(store: Store, options: SimulationOptions): Promise<void> {
  await store.write((writer) => upsertUsers(writer, simulateListeners(options)));
  const repeats = simulateRepeats({ ...options, newReleases: NEW_RELEASES, droppedShare: DROPPED_SHARE });
  await loadSimulation(store, inTheApp("repeats", repeats, options));
}
