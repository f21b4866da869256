import { beforeAll, expect, test } from "@jest/globals";
import { near } from "../support/near.js";
import { range } from "../support/range.js";
import { action, DAY, HOUR, MONDAY } from "../support/rows.js";
import { useService } from "../support/service.js";
import { playsOn, trialsOf } from "./trials.js";

const service = useService();
const { assign, define, experiment, readout } = trialsOf(service);

const ENTRY = MONDAY + 7 * DAY;
const SIZE = 600;
const SPEND = { measure: { tally: "VALUE", events: { names: ["purchase"] } } };
const BY_PLAN = `by: { field: USER_ATTRIBUTE, name: "plan" }`;
const DEFINE_METRIC = `mutation ($name: String!, $definition: MetricDefinition!) {
  defineMetric(name: $name, definition: $definition) { name }
}`;
const defineMetric = (name, definition) => service.data(DEFINE_METRIC, { name, definition });

/**
 * Each variant has 300 free users, who would spend 50 or 150, and 300 premium ones, who would spend 300 or 500. "b" adds
 * 7% to the first and 12% to the second, and makes the keener free users upgrade. All of that is in the shop on day 1.
 * Everyone plays 200 seconds of radio on day 2 and on day 9. The keener users of the control also do on day 10.
 */
const users = ["control", "b"].flatMap((variant) =>
  range(SIZE).map((n) => {
    const [id, treated, premium, keen] = [variant + n, variant === "b", n >= SIZE / 2, n % 2 === 1];
    const usual = premium ? 300 + 200 * keen : 50 + 100 * keen;
    return { id, n, treated, premium, keen, spend: usual * (treated ? (premium ? 1.12 : 1.07) : 1) };
  }),
);

beforeAll(async () => {
  const purchase = (id, at, value, context) => ({ ...action("purchase", id, null, at, context), value });
  await service.addUsers([
    ...users.map(({ id, n, premium }) => ({
      id,
      since: MONDAY,
      attributes: { plan: premium ? "premium" : "free", size: n < 20 ? "few" : n < 300 ? "some" : "many" },
    })),
    ...users
      .filter(({ treated, keen }) => treated && keen)
      .map(({ id }) => ({ id, since: ENTRY + DAY, attributes: { plan: "premium" } })),
  ]);
  await service.addEvents(
    users.flatMap(({ id, treated, keen, spend }) => [
      purchase(id, ENTRY + DAY + HOUR, spend, "shop"),
      ...playsOn(id, keen && !treated ? [9, 16, 17] : [9, 16], { context: "radio" }),
      // These make the log whole, and lie outside every metric's surface.
      ...playsOn(id, id.endsWith("0") ? range(22) : [], { context: "home" }),
    ]),
  );
  await defineMetric("spend", SPEND);
});

const start = async (name, terms = {}) => {
  await assign(name, SIZE, () => ({ assignedAt: ENTRY }));
  await define({ name, ...terms });
};
const LIFT = "users metrics { comparisons { lift } }";
const lifted = (lift) => ({ users: SIZE, metrics: [{ comparisons: [{ lift: expect.closeTo(lift, 9) }] }] });

test("a treatment that causes upgrades shows its true effect on free and on premium users", async () => {
  await start("upgrades");
  const metrics = `metrics: [{ name: "spend" }]`;
  const cohort = (plan) =>
    readout("upgrades", LIFT, `${metrics}, users: { attributes: [{ name: "plan", in: ["${plan}"] }] }`);
  expect([await cohort("free"), await cohort("premium")]).toEqual([lifted(0.07), lifted(0.12)]);
  expect(await readout("upgrades", `breakdown(${BY_PLAN}) { label ${LIFT} }`, metrics)).toEqual({
    breakdown: [
      { label: "free", ...lifted(0.07) },
      { label: "premium", ...lifted(0.12) },
    ],
  });
});

test("the plans gain different amounts, but their lifts are not shown to differ", async () => {
  await start("parts", { endsAt: new Date(ENTRY + 14 * DAY), fixedHorizon: true });
  const FIELDS = "{ metric variant scale parts partsLeftOut q sequentialPValue adjustedPValue verdict }";
  const found = await readout(
    "parts",
    `lifts: heterogeneity(${BY_PLAN}) ${FIELDS}
     amounts: heterogeneity(${BY_PLAN}, scale: DIFFERENCE) ${FIELDS}
     sizes: heterogeneity(by: { field: USER_ATTRIBUTE, name: "size" }) { parts partsLeftOut }`,
    `metrics: [{ name: "spend" }, { metric: SAVES }, { name: "spend", surface: "shop" }], cuped: false`,
  );
  // With two parts, Q is the square of the gap between their differences, over the sum of the four means' variances.
  const q = (48 - 7) ** 2 / ((50 ** 2 + 53.5 ** 2 + 100 ** 2 + 112 ** 2) / 299);
  const both = { metric: "spend", variant: "b", parts: ["free", "premium"], partsLeftOut: [] };
  expect(found.amounts[0]).toMatchObject({ ...both, scale: "DIFFERENCE", q: near(q), verdict: "DIFFERS" });
  // Holm's correction counts the two metrics that have a test. Differences never take the fixed-horizon p.
  expect(found.amounts[0].adjustedPValue).toEqual(near(2 * found.amounts[0].sequentialPValue));
  expect(found.lifts.slice(0, 2)).toMatchObject([
    { ...both, scale: "LIFT", verdict: "INCONCLUSIVE" },
    {
      metric: "SAVES",
      scale: "DIFFERENCE",
      parts: [],
      q: null,
      adjustedPValue: null,
      verdict: "INCONCLUSIVE",
    },
  ]);
  expect(found.sizes[0]).toEqual({ parts: ["many", "some"], partsLeftOut: ["few"] });
});

test("the parts of an invalid experiment get no verdict", async () => {
  await start("invalid", { weights: ["control", "b"].map((variant, at) => ({ variant, weight: 1 + at })) });
  const fields = `heterogeneity(${BY_PLAN}, scale: DIFFERENCE) { verdict }`;
  expect(await readout("invalid", fields, `metrics: [{ name: "spend" }]`)).toEqual({
    heterogeneity: [{ verdict: "INVALID" }],
  });
});

const radio = (name, fromDay) => ({ name, surface: "radio", window: { fromDay, toDay: fromDay + 7 } });
const DECISION = `decision { action amended reason variants { guardrails { metric status interval { lower upper } } } }`;

test("a primary metric and guardrails are each measured on their own surface and window", async () => {
  await defineMetric("minutes", { measure: { tally: "MINUTES" } });
  await start("scoped", {
    surface: "home",
    primary: { metric: { name: "spend", surface: "shop", window: { fromDay: 0, toDay: 2 } } },
    guardrails: [0, 7].map((day) => ({ metric: radio("minutes", day), margin: 0.05, relative: true })),
  });
  const { metrics, decision } = await readout(
    "scoped",
    `metrics { name variants { mean } } ${DECISION}`,
    "cuped: false",
  );
  const means = (name, ...both) => ({ name, variants: both.map((mean) => ({ mean: near(mean) })) });
  expect(metrics.slice(0, 3)).toEqual([
    means("spend (on shop) (days 0 to 2)", (100 + 400) / 2, (107 + 448) / 2),
    means("minutes (on radio) (days 0 to 7)", 10 / 3, 10 / 3),
    means("minutes (on radio) (days 7 to 14)", 5, 10 / 3),
  ]);
  expect(decision).toMatchObject({
    action: "DONT_SHIP",
    reason: expect.stringContaining("breaches the guardrail on minutes (on radio) (days 7 to 14)"),
    variants: [{ guardrails: [{ status: "HELD" }, { status: "BREACHED" }] }],
  });
});

test("redefining or deleting a metric leaves an experiment, and its decision, as they were", async () => {
  const plays = { measure: { tally: "COUNT" } };
  await defineMetric("money", SPEND);
  await defineMetric("time", { measure: { tally: "MINUTES" } });
  await defineMetric("days", { measure: { tally: "DAYS" } });
  await start("pinned", {
    primary: { metric: { name: "money" } },
    guardrails: [{ metric: radio("time", 7), margin: 0.1 }],
    secondary: [{ name: "days" }],
  });
  const ask = () =>
    experiment(
      "pinned",
      `primary { formula definition } guardrails { formula } secondary { formula }
       readout { ${DECISION} metrics { name variants { mean } } }
       byName: readout(metrics: [{ name: "money" }, { name: "days" }]) { metrics { variants { mean } } }`,
    );
  const before = await ask();
  expect(before).toMatchObject({
    primary: { formula: "VALUE of purchase", definition: SPEND },
    guardrails: [{ formula: "MINUTES of play" }],
    secondary: [{ formula: "DAYS of play" }],
  });
  for (const name of ["money", "time", "days"]) await defineMetric(name, plays);
  expect(await ask()).toEqual(before);
  for (const name of ["money", "days"]) await service.data(`mutation { deleteMetric(name: "${name}") }`);
  expect(await ask()).toEqual(before);

  // A name keeps its one meaning until every field that uses it is given again.
  const MEANINGS = "amended guardrails { formula } secondary { formula }";
  const meaning = (amended, formula) => ({ amended, guardrails: [{ formula }], secondary: [{ formula }] });
  const secondary = [{ name: "time" }];
  await define({ name: "pinned", secondary });
  expect(await experiment("pinned", MEANINGS)).toEqual(meaning(false, "MINUTES of play"));
  await define({ name: "pinned", secondary, guardrails: [{ metric: radio("time", 7), margin: 0.1 }] });
  expect(await experiment("pinned", MEANINGS)).toEqual(meaning(true, "COUNT of play"));
});

// The log's last two complete weeks are the experiment's, and only the 120 users who play at home were active before them.
const REHEARSAL = "weeks: 2, cuped: false";

test("a plan takes a defined metric's mean and spread from the log", async () => {
  const { planExperiment } = await service.data(`{
    planExperiment(metric: { name: "spend", surface: "shop" }, difference: 10, ${REHEARSAL}) {
      usersAvailable mean standardDeviation fixedHorizonUsersPerVariant
    }
  }`);
  // A quarter each spend 50, 53.5, 300 and 336.
  const spends = [50, 53.5, 300, 336];
  const mean = spends.reduce((sum, spend) => sum + spend) / 4;
  const variance = (30 * spends.reduce((sum, spend) => sum + (spend - mean) ** 2, 0)) / 119;
  expect(planExperiment).toMatchObject(
    near({ usersAvailable: 120, mean, standardDeviation: Math.sqrt(variance) }),
  );
  // The textbook's 2 (1.96 + 0.84)² σ² / δ².
  expect(planExperiment.fixedHorizonUsersPerVariant / ((2 * 7.849 * variance) / 100)).toBeCloseTo(1, 2);
});

test("an A/A check of a defined sum and a defined ratio finds about 5% false positives", async () => {
  const { aaCheck } = await service.data(
    `query ($metrics: [MetricInput!]) {
      aaCheck(metrics: $metrics, splits: 1000, ${REHEARSAL}) { users metrics { name falsePositives { splits rate } } }
    }`,
    { metrics: [{ name: "spend" }, { define: { ...SPEND, per: {} } }] },
  );
  const falsePositives = { splits: 1000, rate: expect.closeTo(0.05, 1.3) };
  expect(aaCheck).toEqual({
    users: 120,
    metrics: ["spend", "VALUE of purchase per COUNT of play"].map((name) => ({ name, falsePositives })),
  });
});
