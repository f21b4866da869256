import { setTimeout as sleep } from "node:timers/promises";
import { LOG_START } from "../seeds/simulation.js";
import { SURFACE } from "../seeds/weekly.js";
import { inSlices } from "../src/runtime/collections/in-slices.js";
import { keepBusy, recordEvents } from "./client.js";
import { LONG_TAIL, REGULAR, TOP_TRACK } from "./logs.js";
import { CURVE } from "./races/curves.js";
import { withService, type Service } from "./service.js";
import { duration, quantile, report, timesDuring } from "./timing.js";
import { FIT_SATISFACTION } from "./weeks.js";

const LIGHT = `{ user(id: "${REGULAR}") { age } }`;

const LONG_HISTORY = 500_000;
const MORE_PLAYS = 5;

const FITS = {
  goals: `mutation { fitGoalClusters(surface: "${SURFACE}") { version } }`,
  satisfaction: FIT_SATISFACTION,
  recommender: "mutation { fitRecommender(sweeps: 1) { version } }",
  forecast: "mutation { fitForecast { version } }",
};

export async function benchServing(scale: number): Promise<void> {
  await withService(LONG_TAIL, scale, compareCachedRates, { cache: true });
  await withService(LONG_TAIL, scale, async (service) => {
    await compareWhileFitting(service);
    await reportStall(service, Math.round(LONG_HISTORY * Math.min(1, scale)));
  });
}

async function compareCachedRates(service: Service): Promise<void> {
  const rate = async (query: string): Promise<number> => {
    let answers = 0;
    await keepBusy(8, 1, () => service.ask(query));
    await keepBusy(8, 3, () => service.ask(query).then(() => answers++));
    return Math.round(answers / 3);
  };
  const [bare, curve] = [await rate("{ __typename }"), await rate(CURVE.query)];
  report("a cached curve, 8 clients", `${curve}/s, { __typename } ${bare}/s: ${(curve / bare).toFixed(2)}`, {
    text: "half",
    met: curve >= bare / 2,
  });
}

async function compareWhileFitting(service: Service): Promise<void> {
  const percentile99 = async (during: Promise<unknown>): Promise<number> =>
    quantile(await timesDuring(during, () => service.ask(LIGHT)), 0.99);
  await percentile99(sleep(3000));
  const idle = await percentile99(sleep(3000));
  for (const [name, fit] of Object.entries(FITS)) {
    const busy = await percentile99(service.ask(fit));
    report(
      `a light query's p99, fitting ${name}`,
      `${duration(busy)}, idle ${duration(idle)}: ${(busy / idle).toFixed(1)}x`,
      {
        text: "5x",
        met: busy <= 5 * idle,
      },
    );
  }
}

/** A device left on repeat makes one enormous history. Other clients should not feel its next play. */
async function reportStall({ url, ask }: Service, length: number): Promise<void> {
  const playAt = (index: number): object => ({
    userId: "on-repeat",
    trackId: TOP_TRACK,
    timestamp: new Date(LOG_START + 20_000 * index),
    listened: index % 3 > 0,
  });
  const history = Array.from({ length }, (_, index) => playAt(index));
  for (const batch of inSlices(history, 10_000)) await recordEvents(url, batch);
  await ask(CURVE.query);

  const playOn = async (): Promise<void> => {
    for (let play = 0; play < MORE_PLAYS; play++) {
      await recordEvents(url, [playAt(length + play)]);
      await ask(CURVE.query);
    }
  };
  const longest = quantile(await timesDuring(playOn(), () => ask(LIGHT)), 1);
  report("a light query's longest stall", `${duration(longest)}, as a history of ${length} plays grows`);
}
