import { beforeAll, expect, test } from "@jest/globals";
import { near } from "../support/near.js";
import { action, DAY, HOUR, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";
import { playsOn, trialsOf } from "./trials.js";
import { range } from "../support/range.js";

const service = useService();
const { assign, define, readout } = trialsOf(service);
const ENDED = { endsAt: new Date(MONDAY + 7 * DAY) };
const wholeLog = (metric, margin) => ({ metric: { metric, wholeLog: true }, margin });

/** 100 users a side listen on the radio on 6 or 7 days, but `leavers` of "b" only on the first. All of "b" save on "mix". */
async function run(name, leavers) {
  const idOf = (n, treated) => `${name} ${treated} ${n}`;
  await assign(name, 100, (n, treated) => ({ userId: idOf(n, treated), assignedAt: MONDAY }));
  await service.addEvents(
    [false, true].flatMap((treated) =>
      range(100).flatMap((n) => [
        ...playsOn(idOf(n, treated), range(treated && n < leavers ? 1 : 6 + (n % 2)), { context: "radio" }),
        ...(treated || n % 4 === 0 ? [action("save", idOf(n, treated), "s", MONDAY, "mix")] : []),
      ]),
    ),
  );
}

async function decide(name, leavers, definition = {}) {
  await run(name, leavers);
  await define({ name, surface: "mix", primary: { metric: { metric: "SAVES" } }, ...definition });
  const { decision } = await readout(
    name,
    "decision { action reason variants { deterioration { metric status difference } } }",
  );
  const checks = decision.variants[0].deterioration;
  return { ...decision, checks, summary: [decision.action, ...checks.map(({ status }) => status)] };
}

beforeAll(() => service.data(`mutation { declareLogEnd(at: "${ENDED.endsAt.toISOString()}") }`));

test("a winner that keeps its users ships", async () => {
  expect((await decide("healthy", 0)).summary).toEqual(["SHIP", "NOT_FOUND", "NOT_FOUND"]);
});

test("a winner on its surface that drives users from the service does not ship", async () => {
  const { action, reason, checks } = await decide("leavers", 40);
  // By hand: 40 users lose 5.5 of their 6.5 days, which is 2.2 a user, or 34%.
  expect(checks).toEqual(
    near([
      { metric: "LISTENS (whole log)", status: "FOUND", difference: -2.2 },
      { metric: "ACTIVE_DAYS (whole log)", status: "FOUND", difference: -2.2 },
    ]),
  );
  expect(action).toBe("DONT_SHIP");
  expect(reason).toMatch(/^"b" lowers LISTENS \(whole log\) by 34% and .* Keep the control\./);
});

// By hand: 10 leavers give t = -0.55 / 0.180 = -3.05, past the t test's 1.98 and short of the sequential 5.10.
test.each([
  ["running", {}, ["KEEP_RUNNING", "SUSPECTED", "SUSPECTED"]],
  ["ended", ENDED, ["DONT_SHIP", "SUSPECTED", "SUSPECTED"]],
  ["at its fixed horizon", { ...ENDED, fixedHorizon: true }, ["DONT_SHIP", "FOUND", "FOUND"]],
])("a loss that only the plain interval shows ships nothing, %s", async (name, definition, summary) => {
  expect((await decide(name, 10, definition)).summary).toEqual(summary);
});

test("a guardrail on the whole log replaces its check, and one on the surface does not", async () => {
  const both = [wholeLog("LISTENS", 5), wholeLog("ACTIVE_DAYS", 5)];
  expect((await decide("both", 40, { guardrails: both })).summary).toEqual(["SHIP"]);
  const one = await decide("one", 40, {
    guardrails: [both[0], { metric: { metric: "ACTIVE_DAYS" }, margin: 5 }],
  });
  expect([one.action, one.checks]).toMatchObject(["DONT_SHIP", [{ metric: "ACTIVE_DAYS (whole log)" }]]);
  const plain = ["LISTENS", "ACTIVE_DAYS"].map((metric) => ({ metric: { metric }, margin: 5 }));
  expect((await decide("no surface", 40, { surface: null, guardrails: plain })).summary).toEqual(["SHIP"]);
});

test("a readout's surface does not move the decision of an experiment that is defined without one", async () => {
  await decide("anywhere", 0, { surface: null });
  const result = await readout(
    "anywhere",
    "decision { action } metrics { variants { mean } }",
    `surface: "radio"`,
  );
  expect([result.decision, result.metrics[0].variants]).toEqual([
    { action: "SHIP" },
    [{ mean: 0 }, { mean: 0 }],
  ]);
});

test("active days are the UTC days with a listen or a skip, in a readout and in a trend", async () => {
  const at = (day, hour) => MONDAY + day * DAY + hour * HOUR;
  await service.addEvents([
    play("solo", "a", at(0, 5), { context: "jazz" }),
    play("solo", "b", at(1, 0), { context: "jazz" }),
    play("solo", "c", at(2, 0) - 1, { context: "jazz" }),
    play("solo", "d", at(2, 0), { context: "jazz", msPlayed: 1000 }),
    play("solo", "a", at(3, 0)),
    action("save", "solo", "a", at(4, 0), "jazz"),
  ]);
  await assign("days", 1, () => ({ userId: "solo", assignedAt: at(0, 6) }), ["control"]);
  const METRICS = ["{metric: ACTIVE_DAYS}", "{metric: ACTIVE_DAYS, wholeLog: true}"];
  const { metrics } = await readout(
    "days",
    "metrics { variants { mean } }",
    `surface: "jazz", metrics: [${METRICS}]`,
  );
  expect(metrics.map(({ variants }) => variants[0].mean)).toEqual([2, 3]);

  const trendOf = (metric) =>
    `trend(metric: ${metric}, surface: "jazz", users: {ids: ["solo"]}, from: "2025-01-06") { mean }`;
  expect(await service.data(`{ jazz: ${trendOf(METRICS[0])} all: ${trendOf(METRICS[1])} }`)).toEqual({
    jazz: [{ mean: 3 }],
    all: [{ mean: 4 }],
  });
});

test.each([
  [
    "a model",
    { primary: { metric: { metric: "SATISFACTION" } } },
    `reprise fit satisfaction --surface "mix"`,
  ],
  ["an outcome", { primary: { metric: { outcome: "paid" } } }, `is "paid"; expected an outcome`],
  ["its surface", { surface: "mixx" }, `is "mixx"; expected a context that events have, such as "mix"`],
])(
  "a definition that waits for %s still has a readout, and the decision says so",
  async (name, definition, advice) => {
    const { action, reason } = await decide(name, 0, { ...ENDED, ...definition });
    expect([action, reason]).toEqual(["KEEP_RUNNING", expect.stringContaining(advice)]);
    const { metrics } = await readout(name, "metrics { name missing variants { mean } }");
    expect(metrics[0].missing).toContain(advice);
    expect(metrics.find(({ name }) => name === "SAVES").variants).toEqual(
      (definition.surface ? [0, 0] : [0.25, 1]).map((mean) => ({ mean })),
    );
  },
);
