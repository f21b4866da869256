import { beforeAll, expect, test } from "@jest/globals";
import { near } from "../support/near.js";
import { range } from "../support/range.js";
import { action, DAY, MONDAY, WEEK } from "../support/rows.js";
import { useService } from "../support/service.js";
import { playsOn, trialsOf } from "./trials.js";

const service = useService();
const { assign, define, readout } = trialsOf(service);
const START = MONDAY + 4 * WEEK;

/** Each kind of purchase's prices, in the control and in "b", with one buyer for each price. */
const PRICES = {
  single: [[10], [11]],
  pair: [
    [10, 12],
    [20, 22],
  ],
  common: [range(25).map((n) => 10 + (n % 2)), range(25).map((n) => 20 + (n % 2))],
};
const perPurchase = (name) =>
  `{ define: { measure: { tally: VALUE, events: { names: ["${name}"] } }, per: { events: { names: ["${name}"] } } } }`;
const metricOf = (name) => {
  const events = { names: [name] };
  return { define: { measure: { tally: "VALUE", events }, per: { events } } };
};

// Each variant has 100 users, who all listen every day for five weeks.
beforeAll(async () => {
  const events = ["control", "b"].flatMap((variant, at) => [
    ...range(100).flatMap((n) => playsOn(variant + n, range(35))),
    ...Object.entries(PRICES).flatMap(([name, prices]) =>
      prices[at].map((value, n) => ({ ...action(name, variant + n, "t", START + DAY), value })),
    ),
  ]);
  await service.addEvents(events);
  await service.data(`mutation { declareLogEnd(at: "${new Date(START + WEEK).toISOString()}") }`);
});

async function start(name, kind) {
  await assign(name, 100, () => ({ assignedAt: START }));
  const metric = metricOf(kind);
  await define({ name, primary: { metric }, guardrails: [{ metric, margin: 0.01, relative: true }] });
}

const DECISION = "decision { action reason variants { guardrails { status } } }";
const COMPARISON = "metrics { variants { users mean } comparisons { interval { lower upper } verdict } }";

test("one buyer a side gives means, but no interval, verdict or guardrail", async () => {
  await start("single", "single");
  const { metrics, decision } = await readout("single", `${COMPARISON} ${DECISION}`);
  expect(metrics[0]).toEqual({
    variants: [10, 11].map((mean) => ({ users: 100, mean: near(mean) })),
    comparisons: [{ interval: null, verdict: "INCONCLUSIVE" }],
  });
  expect(decision).toEqual({
    action: "KEEP_RUNNING",
    reason: expect.stringMatching(/has 1 user with a denominator of .* and the control has 1,/),
    variants: [{ guardrails: [{ status: "UNDECIDED" }] }],
  });
});

test("two buyers a side give an interval on two degrees of freedom, and no verdict", async () => {
  await start("pair", "pair");
  // Leaving out either buyer moves a side by 1, so its variance is 2 × 99/100. The t tables give 4.30265273.
  const half = 4.30265273 * Math.sqrt(2 * 1.98);
  expect((await readout("pair", COMPARISON)).metrics[0].comparisons).toEqual([
    { interval: near({ lower: 10 - half, upper: 10 + half }), verdict: "INCONCLUSIVE" },
  ]);
});

test("25 buyers a side can ship", async () => {
  await start("common", "common");
  expect((await readout("common", DECISION)).decision.action).toBe("SHIP");
});

test("a part needs 100 buyers a side to be tested for a differing effect", async () => {
  await start("parts", "common");
  await service.addUsers(
    range(100).flatMap((n) => ["control", "b"].map((variant) => ({ id: variant + n, age: 30 }))),
  );
  const { heterogeneity } = await readout(
    "parts",
    "heterogeneity(by: { field: AGE_BAND }) { parts partsLeftOut }",
  );
  expect(heterogeneity[0]).toEqual({ parts: [], partsLeftOut: [expect.any(String)] });
});

test("a plan asks for enough users to expect 25 buyers", async () => {
  const { planExperiment } = await service.data(
    `{ planExperiment(metric: ${perPurchase("pair")}, weeks: 1, difference: 1000) { fixedHorizonUsersPerVariant } }`,
  );
  // Four of the 200 buy.
  expect(planExperiment.fixedHorizonUsersPerVariant).toBe(25 * 50);
});

test("a trend's interval goes by its buyers", async () => {
  const intervalOf = async (name, ids) => {
    const { trend } = await service.data(
      `{ trend(metric: ${perPurchase(name)}, users: { ids: ${JSON.stringify(ids)} }) { mean interval { lower upper } } }`,
    );
    return trend.findLast(({ mean }) => mean !== null).interval;
  };
  const ids = range(100).map((n) => `control${n}`);
  expect(await intervalOf("single", ids)).toBeNull();
  // The residuals are ±1 and mean x is 0.02, so the variance is 2 / 99 / 100 / 0.02². On one degree, t is 12.706205.
  const half = 12.706205 * Math.sqrt(50 / 99);
  expect(await intervalOf("pair", ids)).toEqual(near({ lower: 11 - half, upper: 11 + half }));
});
