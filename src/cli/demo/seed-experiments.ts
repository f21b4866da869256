import { SURFACE, type PlantedUser } from "../../../seeds/weekly.js";
import { defineExperiment } from "../../metrics/experiments/define.js";
import type { Store } from "../../store/db/store.js";
import { saveAssignments } from "../../store/experiments/save-assignments.js";

/** The study's two experiments: production against a degraded ranker, and an A/A test. */
export async function seedExperiments(store: Store, assignments: PlantedUser["assignments"]): Promise<void> {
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
