import { simulateCustomers } from "../../../seeds/app/customers.js";
import type { SimulationOptions } from "../../../seeds/simulation.js";
import { SURFACE } from "../../../seeds/weekly.js";
import { defineExperiment } from "../../metrics/experiments/define.js";
import { upsertUsers } from "../../store/catalog/upsert-catalog.js";
import type { Store } from "../../store/db/store.js";
import { saveAssignments } from "../../store/experiments/save-assignments.js";

/** The changes of plan, and an experiment on revenue. The purchases came with the plays. */
export async function seedCustomers(store: Store, options: SimulationOptions): Promise<void> {
  const customers = simulateCustomers(options);
  const plans = customers.flatMap((customer) => customer.plans);
  const assignments = customers.map(({ userId, offer }) => ({ experiment: "offer", userId, ...offer }));
  await store.write((writer) => upsertUsers(writer, plans));
  await store.write((writer) => saveAssignments(writer, assignments));
  await defineExperiment(store, {
    name: "offer",
    hypothesis: "A banner for the shop raises revenue, and drives no one away.",
    primary: { metric: { name: "revenue" } },
    guardrails: [
      { metric: { metric: "ACTIVE", window: { fromDay: 14, toDay: 42 } }, margin: 0.05, relative: false },
    ],
    secondary: [{ name: "mobile_minutes" }, { name: "saves_per_impression", surface: SURFACE }],
    capPercentile: 99,
  });
}
