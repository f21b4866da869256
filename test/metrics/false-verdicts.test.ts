import { beforeAll, describe, expect, test } from "@jest/globals";
import { simulateDays, TALLY_KINDS } from "../../bench/simulated-tallies.js";
import { highestByChance, SPLITS, tallyRates } from "../../bench/tally-rates.js";
import { estimateGroups } from "../../src/metrics/experiments/estimate.js";
import { Random } from "../../src/runtime/random.js";
import { compareMeans } from "../../src/stats/inference/compare-means.js";
import { range } from "../support/range.js";
import { action, DAY, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";

describe("simulated experiments of 800 users", () => {
  const options = { populations: 8, users: 800 };

  test.each([0.5, 0.05])("an A/A test with a share of %d gives at most 5% false verdicts", (share) => {
    const rates = tallyRates({ ...options, share });
    for (const kind of TALLY_KINDS) expect(rates[kind].sequential).toBeLessThanOrEqual(0.05);

    for (const kind of TALLY_KINDS)
      expect(rates[kind].fixed).toBeLessThanOrEqual(highestByChance(options.populations * SPLITS.fixed));
  });

  test("a tenfold rise is found in every kind of tally", () => {
    for (const { sequential, fixed } of Object.values(
      tallyRates({ ...options, populations: 1, share: 0.5, factor: 10 }),
    ))
      expect(Math.min(sequential, fixed)).toBeGreaterThan(0.5);
  });
});

test("a ratio takes the jackknife's variance only where a few users hold much of its denominator", () => {
  const varianceOf = (y, x) =>
    estimateGroups(
      { kind: "ratio", y: Float64Array.from(y), x: Float64Array.from(x) },
      new Int32Array(y.length),
      1,
    )[0].variance;
  // R = 0.5. Without each user in turn it is 4/9, 4/9 and 1, so the variance is 2/3 (2 (1/18)² + (1/2)²) = 83/486.
  expect(varianceOf([1, 1, 3], [1, 1, 8])).toBeCloseTo(83 / 486, 12);
  // By the delta method: R = 0.75, each residual is ±0.5 and mean x is 2, so it is (40 × 0.25 / 39) / 40 / 4.
  const [y, x] = [range(40).map((user) => 1 + (user % 2)), range(40).map(() => 2)];
  expect(varianceOf(y, x)).toBeCloseTo(0.25 / 39 / 4, 12);
});

test("equal prices give at most 5% false verdicts where one variant has ten times the buyers", () => {
  const random = new Random(3);
  const variantOf = Int32Array.from(range(1000), (user) => user % 2);
  const pValues = range(2000).map(() => {
    const x = Float64Array.from(variantOf, (variant) => Number(random.chance(variant ? 0.08 : 0.8)));
    const y = x.map((bought) => bought * Math.exp(random.normal(0, 1.2)));
    const [control, treated] = estimateGroups({ kind: "ratio", y, x }, variantOf, 2);
    return compareMeans(control, treated).fixed.p;
  });
  expect(pValues.filter((p) => p < 0.05).length / pValues.length).toBeLessThanOrEqual(0.05);
});

describe("aaCheck on a simulated log of 1,000 users", () => {
  const service = useService();
  const SPLITS = 2000;
  const METRICS = [
    { define: { measure: { tally: "VALUE", events: { names: ["purchase"] } } } },
    { define: { measure: { events: { names: ["save"] } }, per: {} } },
    { metric: "ARTISTS" },
    { metric: "ACTIVE", window: { fromDay: 7, toDay: 14 } },
  ];

  beforeAll(async () => {
    const random = new Random(1);
    const events = range(1000).flatMap((user) =>
      simulateDays(random, 56, 28).flatMap(({ artists, saves, prices }, day) => {
        const time = () => MONDAY + day * DAY + random.below(DAY);
        return [
          ...artists.map((artist) => play(`u${user}`, `t${artist}`, time())),
          ...range(saves).map((n) => action("save", `u${user}`, `t${artists[n]}`, time())),
          ...prices.map((value) => ({ ...action("purchase", `u${user}`, null, time()), value })),
        ];
      }),
    );
    await service.addEvents(events);
    const tracks = new Set(events.flatMap(({ trackId }) => trackId ?? []));
    await service.addTracks([...tracks].map((id) => ({ id, artist: `artist of ${id}` })));
    await service.data(`mutation { declareLogEnd(at: "${new Date(MONDAY + 56 * DAY).toISOString()}") }`);
  });

  test.each([
    [0.5, true],
    [0.5, false],
    [0.05, true],
  ])(
    "a sum, a ratio, a distinct count and retention keep their error rate: share %d, CUPED %s",
    async (share, cuped) => {
      const { aaCheck } = await service.data(
        `query ($metrics: [MetricInput!]) { aaCheck(metrics: $metrics, splits: ${SPLITS}, share: ${share}, cuped: ${cuped}) {
        falseVerdicts { rate } metrics { falsePositives { rate splits } } } }`,
        { metrics: METRICS },
      );
      expect(aaCheck.falseVerdicts.rate).toBeLessThanOrEqual(0.05);
      expect(aaCheck.metrics).toHaveLength(METRICS.length);
      for (const { falsePositives } of aaCheck.metrics) {
        expect(falsePositives.splits).toBe(SPLITS);
        expect(falsePositives.rate).toBeLessThanOrEqual(highestByChance(SPLITS));
        // An uneven split is judged cautiously, but an equal one should spend its 5%.
        if (share === 0.5) expect(falsePositives.rate).toBeGreaterThan(0.02);
      }
    },
  );
});
