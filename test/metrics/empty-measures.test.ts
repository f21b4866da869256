import { beforeAll, expect, test } from "@jest/globals";
import { range } from "../support/range.js";
import { action, DAY, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";

const service = useService();
const START = MONDAY + 7 * DAY;
const REVENUE = { measure: { tally: "VALUE", events: { names: ["purchase"] } } };
const on = (platform) => ({ measure: { events: { properties: [{ name: "platform", in: [platform] }] } } });

// The new variant doubles listens on the radio. The one purchase has no context, and came before the experiment.
beforeAll(async () => {
  const listens = range(200).flatMap((user) =>
    range(14).flatMap((day) =>
      range(1 + (user % 3) + (day >= 7 && user % 2 ? 2 : 0)).map((n) =>
        play(`u${user}`, `t${n}`, MONDAY + day * DAY + 20 * 3_600_000 + n, {
          context: "radio",
          properties: { platform: "ios" },
        }),
      ),
    ),
  );
  await service.addEvents([...listens, { ...action("purchase", "u0", null, MONDAY), value: 5 }]);
  const assignments = range(200).map((user) => ({
    experiment: "e",
    userId: `u${user}`,
    variant: user % 2 ? "new" : "control",
    assignedAt: new Date(START).toISOString(),
  }));
  await service.data(
    "mutation ($assignments: [AssignmentInput!]!) { recordAssignments(assignments: $assignments) { stored } }",
    { assignments },
  );
});

const DEFINE = `mutation ($guardrails: [GuardrailInput!]) {
  defineExperiment(input: {name: "e", surface: "radio", primary: {metric: {metric: LISTENS}}, guardrails: $guardrails}) {
    readout { decision { action reason } } } }`;

test.each<[string, any, string, string]>([
  [
    "events that have no context",
    { define: REVENUE },
    "KEEP_RUNNING",
    'on "radio". It needs events with a value. If its events have another context or none',
  ],
  ["a value that no event has", { define: on("iphone") }, "KEEP_RUNNING", "No event in the log adds to"],
  ["a value in another letter case", { define: on("iOS") }, "KEEP_RUNNING", '"ios", as events spell it'],
  [
    "artists, with no catalog",
    { metric: "ARTISTS" },
    "KEEP_RUNNING",
    'No event in the log adds to "ARTISTS"',
  ],
  [
    "an empty denominator",
    { define: { measure: {}, per: REVENUE.measure } },
    "KEEP_RUNNING",
    "the denominator of",
  ],
  [
    "events that exist, though not in the experiment",
    { define: REVENUE, wholeLog: true },
    "SHIP",
    "every guardrail holds",
  ],
])("a guardrail on %s", async (_, metric, action, reason) => {
  const { defineExperiment } = await service.data(DEFINE, { guardrails: [{ metric, margin: 0.5 }] });
  expect(defineExperiment.readout.decision).toEqual({ action, reason: expect.stringContaining(reason) });
});

test("a margin that a share of users could never pass is refused", async () => {
  const { message } = await service.error(DEFINE, {
    guardrails: [{ metric: { metric: "ACTIVE" }, margin: 3 }],
  });
  expect(message).toContain("input.guardrails[0].margin is 3; expected under 1");
});

test("a trend refuses a value in another letter case, and takes one that is yet to come", async () => {
  const TREND = "query ($define: MetricDefinition) { trend(metric: {define: $define}) { mean } }";
  expect((await service.error(TREND, { define: on("iOS") })).message).toBe(
    'metric.define.measure.events.properties.in is "iOS"; expected "ios", as events spell it',
  );
  expect((await service.data(TREND, { define: on("tv") })).trend.at(-1)).toEqual({ mean: 0 });
});
