import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SURFACE } from "../seeds/weekly.js";
import { reduce } from "../src/engine/reduce.js";
import { DIMENSIONS, goalFeatures, type GoalCounts } from "../src/metrics/goals/goal-features.js";
import { LIST_GOAL_WEEKS } from "../src/metrics/goals/goal-weeks.js";
import { weekFeatures } from "../src/metrics/satisfaction/features.js";
import { SATISFACTION_MODELS } from "../src/metrics/satisfaction/satisfaction-model.js";
import { readResponses } from "../src/metrics/weeks/responses.js";
import { findSurface } from "../src/metrics/weeks/surface.js";
import { PACKAGE_ROOT } from "../src/runtime/package-root.js";
import { boost } from "../src/stats/trees/boost.js";
import { DEPTH, type FeatureRows } from "../src/stats/trees/forest.js";
import type { Reader } from "../src/store/db/reader.js";
import { openStore } from "../src/store/db/store.js";
import { BENCH_FOLDER } from "./log-files.js";
import { LONG_TAIL } from "./logs.js";
import { withService } from "./service.js";
import { duration, medianTime, report } from "./timing.js";
import { FIT_SATISFACTION } from "./weeks.js";

interface Inputs extends FeatureRows {
  points: Float64Array;
  trees: number;
}

/** The fits beside scikit-learn's and XGBoost's, which run in the Python that REPRISE_BENCH_PYTHON names. */
export function benchFitting(scale: number): Promise<void> {
  return withService(LONG_TAIL, scale, async (service) => {
    let inertia = 0;
    const goals = await medianTime(async () => {
      const query = `mutation { model: fitGoalClusters(surface: "${SURFACE}") { inertia } }`;
      ({ inertia } = (await service.ask<{ model: { inertia: number } }>(query)).model);
    }, 3);
    report(
      "fitSatisfactionModel, early stopping and all",
      duration(await medianTime(() => service.ask(FIT_SATISFACTION), 1)),
    );

    const store = await openStore({ folder: service.store });
    const inputs = await store.read(readInputs).finally(() => store.close());
    const boosting = await medianTime(() => boost(inputs, inputs.trees, 1), 5);
    const peers = runPeers(inputs);
    const weeks = `fitGoalClusters on ${inputs.points.length / 4} weeks`;
    const trees = `${inputs.trees} trees on ${inputs.targets.length} responses`;
    if (!peers) {
      report(weeks, duration(goals));
      report(trees, duration(boosting));
      report("no peers", "set REPRISE_BENCH_PYTHON to a Python with scikit-learn and xgboost");
      return;
    }
    report(weeks, `${duration(goals)}, scikit-learn ${duration(peers.kMeans)}`, {
      text: "no slower",
      met: goals <= peers.kMeans,
    });
    report("its inertia over scikit-learn's", (inertia / peers.inertia).toFixed(5));
    report(trees, `${duration(boosting)}, XGBoost ${duration(peers.boosting)}`, {
      text: "twice its time",
      met: boosting <= 2 * peers.boosting,
    });
  });
}

async function readInputs(reader: Reader): Promise<Inputs> {
  const { goals, forest } = await SATISFACTION_MODELS.require(reader, SURFACE);
  const surface = await findSurface(reader, SURFACE);
  const points: number[] = [];
  for (const weeks of await reduce(reader, LIST_GOAL_WEEKS, surface.key)) {
    for (let at = 0; at < weeks.length; at += 1 + DIMENSIONS)
      points.push(...goalFeatures([...weeks.subarray(at + 1, at + 1 + DIMENSIONS)] as GoalCounts, goals));
  }
  const responses = await readResponses(reader, { surface, question: "this_week" });
  const features = responses.flatMap(({ record, week }) => weekFeatures(goals, record, week));
  return {
    points: new Float64Array(points),
    features: new Float64Array(features),
    columns: features.length / responses.length,
    targets: Float64Array.from(responses, ({ score }) => score),
    trees: forest.trees.length,
  };
}

function runPeers(inputs: Inputs): Record<"kMeans" | "inertia" | "boosting", number> | null {
  const folder = mkdtempSync(join(BENCH_FOLDER, "peers-"));
  for (const name of ["points", "features", "targets"] as const)
    writeFileSync(join(folder, name), inputs[name]);
  const { status, stdout } = spawnSync(
    process.env.REPRISE_BENCH_PYTHON ?? "python3",
    [join(PACKAGE_ROOT, "bench/peers.py"), folder, ...[inputs.columns, inputs.trees, DEPTH].map(String)],
    { env: { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" }, encoding: "utf8" },
  );
  rmSync(folder, { recursive: true });
  return status === 0 ? (JSON.parse(stdout) as ReturnType<typeof runPeers>) : null;
}
