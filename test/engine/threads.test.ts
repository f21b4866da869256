import { beforeAll, expect, test } from "@jest/globals";
import { SURFACE } from "../../seeds/weekly.js";
import { seedMetrics } from "../../src/cli/demo/seed-metrics.js";
import { seedRepeats } from "../../src/cli/demo/seed-repeats.js";
import { seedWeekly } from "../../src/cli/demo/seed-weekly.js";
import { near } from "../support/near.js";
import { useService } from "../support/service.js";
import { openEngine } from "./engines.js";

const service = useService();

const CURVE =
  "{ users histories points { reached trials listens interval { lower } carried corrected carriedInterval { lower } } }";
const TREND = "{ users activeUsers mean interval { lower } }";
const RESULTS = "metrics { variants { users mean } comparisons { pValue } }";
const ON = `surface: "${SURFACE}"`;

/** Every reducer that the naive calculation does not reach. */
const QUESTIONS = `{
  exposureCurve(range: { last: 12 }) ${CURVE}
  fewUsers: exposureCurve(range: { last: 40 }, tracks: { ids: ["t001"] }, users: { maxAge: 18 }) ${CURVE}
  byAge: exposureCurves(by: { field: AGE_BAND }, range: { last: 6 }) { label curve ${CURVE} }
  byVariant: exposureCurves(by: { field: VARIANT, name: "ranker" }, range: { last: 2, first: 1 }) { curve ${CURVE} }
  reliability { cells { posterior { listens skips } } }
  normalized: trend(metric: { metric: SAVES, normalized: true }, ${ON}) ${TREND}
  skipRate: trend(metric: { metric: SKIP_RATE }, users: { minAge: 25 }) ${TREND}
  days: trend(metric: { metric: ACTIVE_DAYS }) ${TREND}
  satisfaction: trend(metric: { metric: SATISFACTION }, ${ON}) ${TREND}
  surveyed: trend(metric: { metric: SURVEYED_SATISFACTION, question: "this_week" }, ${ON}) ${TREND}
  goalClusters(${ON}) { weeks { shares { userWeeks } } }
  userWeeks { totalCount }
  experiment(name: "ranker") { readout { ${RESULTS} decision { action } breakdown(by: { field: GOAL }) { label ${RESULTS} } } }
  planExperiment(metric: { metric: LISTENS }, ${ON}, lift: 0.05, weeks: 2) { usersPerVariant } }`;

beforeAll(async () => {
  for (const seed of [seedMetrics, seedRepeats, seedWeekly])
    await seed(service.store, { size: 300, seed: 1 });
});

async function answerWith(tuning, memoryBytes = undefined) {
  const { store, data } = await openEngine(service.database.url, tuning, memoryBytes);
  return data(QUESTIONS).finally(() => store.close());
}

test("the answer does not depend on the threads or the memory, and on the size of the pages only by rounding", async () => {
  const cutUp = { pageEvents: 2000, taskEvents: 5000, fewEvents: 0, fewUsers: 50 };
  const answer = await answerWith({ ...cutUp, threads: 1 });
  expect(await answerWith({ ...cutUp, threads: 3 })).toEqual(answer);
  expect(await answerWith({ ...cutUp, threads: 2 }, 100_000)).toEqual(answer);
  expect(await answerWith({ pageEvents: Infinity, fewEvents: Infinity })).toEqual(near(answer));
});
