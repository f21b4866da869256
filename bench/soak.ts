import { Random } from "../src/runtime/random.js";
import { keepBusy, post, RECORD } from "./client.js";
import { LONG_TAIL } from "./logs.js";
import { CURVE_FIELDS } from "./races/curves.js";
import { withService, type Service } from "./service.js";
import { duration, MEGABYTE, quantile, report } from "./timing.js";

const CLIENTS = 50;
const MINUTES = 5;
const PLAYS_A_WRITE = 20;
const STATED_REFUSALS = ["OVERLOADED", "RATE_LIMITED"];

/** Counts the plays of a track that only this run uses, through the answer cache. */
const OWN_PLAYS = `{ exposureCurve(tracks: {ids: ["soak"]}, range: {first: 1, last: 1000, minExposures: 1}) { points { trials } } }`;

const READS: ((random: Random) => string)[] = [
  () => `{ exposureCurve ${CURVE_FIELDS} }`,
  () => "{ overview { events listens lastEventAt } }",
  () => "{ trend(metric: {metric: LISTENS, normalized: true}) { mean } }",
  (random) => `{ exposureCurve(users: {maxAge: ${18 + random.below(30)}}) ${CURVE_FIELDS} }`,
  (random) => `{ track(id: "t0000${10 + random.below(90)}") { exposureCurve ${CURVE_FIELDS} } }`,
  (random) =>
    `{ user(id: "u00${1000 + random.below(9000)}") { weeks { counts { listens } } exposureCurve { histories } } }`,
  (random) => `{ users(filter: {minAge: ${18 + random.below(30)}}, first: 50) { nodes { id age } } }`,
];

/** Mixed reads and writes, checking that no answer lacks a write that was acknowledged before it was asked for. */
export function benchSoak(scale: number): Promise<void> {
  return withService(LONG_TAIL, scale, (service) => soak(service, 60 * Math.min(1, scale)), { cache: true });
}

async function soak(service: Service, secondsAMinute: number): Promise<void> {
  const random = new Random(1);
  const [times, resident]: number[][] = [[], []];
  const errors = new Map<string, number>();
  const counts = { sent: 0, acknowledged: 0, checks: 0, stale: 0 };
  const call = async <Data>(query: string, variables?: object): Promise<Data | undefined> => {
    const start = performance.now();
    const reply = await post<Data>(service.url, query, variables);
    times.push(performance.now() - start);
    for (const { extensions } of reply.errors ?? [])
      errors.set(extensions.code, (errors.get(extensions.code) ?? 0) + 1);
    return reply.data;
  };
  const write = async (): Promise<void> => {
    const events = Array.from({ length: PLAYS_A_WRITE }, () => ({
      userId: `soak-${random.below(1000)}`,
      trackId: "soak",
      timestamp: new Date(Date.UTC(2025, 2, 3) + 1000 * counts.sent++),
      listened: random.chance(0.7),
    }));
    if (await call(RECORD, { events })) counts.acknowledged += PLAYS_A_WRITE;
  };
  const check = async (): Promise<void> => {
    const { acknowledged } = counts;
    const data = await call<{ exposureCurve: { points: { trials: number }[] } }>(OWN_PLAYS);
    if (!data) return;
    counts.checks++;
    if (data.exposureCurve.points.reduce((sum, { trials }) => sum + trials, 0) < acknowledged) counts.stale++;
  };

  for (let minute = 0; minute < MINUTES; minute++) {
    await keepBusy(CLIENTS, secondsAMinute, () =>
      random.pick([write, check, ...READS.map((read) => () => call(read(random)))])(),
    );
    resident.push(Math.round((await service.gauge("process_resident_memory_bytes")) / MEGABYTE));
  }
  const [middle, slow] = [0.5, 0.99].map((share) => duration(quantile(times, share)));
  report(
    `${CLIENTS} clients for ${MINUTES * secondsAMinute} s`,
    `${times.length} requests, median ${middle}, p99 ${slow}`,
  );
  report("errors", [...errors].map(([code, count]) => `${count} ${code}`).join(", ") || "none", {
    text: "stated refusals only",
    met: [...errors.keys()].every((code) => STATED_REFUSALS.includes(code)),
  });
  report("stale answers", `${counts.stale} of ${counts.checks}, over ${counts.acknowledged} new plays`, {
    text: "none",
    met: counts.stale === 0,
  });
  report("the server's memory at each fifth", `${resident.join(", ")} MB`, {
    text: "within a fifth of the second",
    met: Math.max(...resident.slice(2)) <= 1.2 * resident[1],
  });
}
