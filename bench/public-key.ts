import { SURFACE } from "../seeds/weekly.js";
import { createApiKey } from "../src/store/api-keys.js";
import { openStore } from "../src/store/store.js";
import type { Log } from "./log-files.js";
import { REPEATS } from "./logs.js";
import { ask, withService } from "./service.js";
import { duration, quantile, report, timeOnce } from "./timing.js";
import { WEEKLY } from "./weekly-log.js";

const RUNS = 5;
const CURVE = "{ users points { exposure probability } fit { shape peak } }";
const COHORT = `users: {maxAge: 27, attributes: [{name: "country", in: ["BR"]}]}`;
const TREND = `surface: "${SURFACE}", metric: {metric: LISTENS}`;

/** What hiding small groups costs: the same questions with an analyst's key and with a public one. */
export async function benchPublicKey(scale: number): Promise<void> {
  await compareKeys(REPEATS, scale, {
    "the whole log's curve": `{ exposureCurve ${CURVE} }`,
    "a cohort's curve": `{ exposureCurve(${COHORT}) ${CURVE} }`,
    "the first 20 tracks' curves": `{ exposureCurves(by: {field: TRACK}) { curve ${CURVE} } }`,
    "the grid": "{ reliability { cells { posterior { mean } } } }",
  });
  await compareKeys(WEEKLY, scale, {
    "the overview": "{ overview { users surfaces userAttributes } }",
    "a search of the catalog": `{ tracks(filter: {search: "a"}) { nodes { id } } }`,
    "a trend": `{ trend(${TREND}) { mean } }`,
    "a cohort's trend": `{ trend(${TREND}, ${COHORT}) { mean } }`,
    "the default readout": `{ experiment(name: "aa") { readout { metrics { comparisons { lift } } } } }`,
  });
}

function compareKeys(log: Log, scale: number, questions: Record<string, string>): Promise<void> {
  return withService(log, scale, async (service) => {
    const store = await openStore({ folder: service.store });
    const time = async (query: string, key: string): Promise<number> => {
      const times: number[] = [];
      for (let run = -2; run < RUNS; run++) {
        // A new version of the store, so that blocks and pools are worked out again.
        await store.write(() => Promise.resolve());
        times.push(await timeOnce(() => ask(service.url, query, {}, key)));
      }
      return quantile(times.slice(2), 0.5);
    };
    try {
      const [analyst, aggregates] = await store.write(async (writer) => [
        await createApiKey(writer, "analyst", "analyst"),
        await createApiKey(writer, "public", "aggregates", ["country"]),
      ]);
      for (const [name, query] of Object.entries(questions))
        report(
          name,
          `${duration(await time(query, aggregates))}; an analyst's ${duration(await time(query, analyst))}`,
        );
    } finally {
      // The other sections share the store, and ask with no key.
      await store.write((writer) => writer.run("delete from api_keys"));
      await store.close();
    }
  });
}
