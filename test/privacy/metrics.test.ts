import { afterEach, beforeAll, describe, expect, test } from "@jest/globals";
import { trialsOf } from "../experiments/trials.js";
import { askerWith, codeOf } from "../support/public-key.js";
import { range } from "../support/range.js";
import { action, DAY, HOUR, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";

const of = (...names) => ({ events: { names } });
const DEFINITIONS = {
  revenue: { measure: { tally: "VALUE", ...of("purchase") } },
  shares: { measure: of("share") },
  gifts: { measure: of("gift") },
  tips: { measure: of("tip") },
  refunds: { measure: of("refund") },
  renewals: { measure: of("renew") },
  "plays a gift": { measure: {}, per: of("gift") },
  misspelt: { measure: of("purchase", "zeds_evnt") },
};

// 60 users play a minute on each of 21 days. Of each variant's 30, the first 15 are young and Dutch, but Zed (b29) is
// Icelandic. In the first week all buy for 2, 10 of them on each day but Sunday; in the second, only Zed buys.
describe("a shop of 60 users", () => {
  const service = useService({ limits: { rate: 100_000 } });
  const { assign, define } = trialsOf(service);
  const ids = ["control", "b"].flatMap((variant) => range(30).map((n) => variant + n));
  const on = (day) => MONDAY + day * DAY + 12 * HOUR;
  const purchase = (id, day, value) => ({ ...action("purchase", id, "t", on(day)), value });
  let ask, analyst;

  beforeAll(async () => {
    await service.addUsers(
      ids.map((id, n) => ({
        id,
        age: n % 30 < 15 ? 18 : 30,
        attributes: { country: id === "b29" ? "IS" : n % 30 < 15 ? "NL" : "SE" },
      })),
    );
    await service.addEvents([
      ...ids.flatMap((id) =>
        range(21).map((day) => play(id, "t", on(day), { msPlayed: 60_000, context: "mix" })),
      ),
      ...ids.map((id, n) => purchase(id, n % 6, 2)),
      purchase("b29", 8, 60),
      ...range(12).map((n) => action("share", `b${n}`, "t", on(1))),
      ...range(12).map((n) => action("gift", `b${n}`, "t", on(1))),
      action("gift", "control0", "t", on(2)),
      ...range(27).map((n) => action("tip", `b${n}`, "t", on(0))),
      ...["control0", ...range(12).map((n) => `b${15 + n}`)].map((id) => action("tip", id, "t", on(1))),
      ...ids.map((id) => action("renew", id, "t", on(3))),
      action("renew", "b0", "t", on(-3)),
      { ...action("zeds_event", "b29", "t", on(1), "zed's room"), properties: { session: "zed's" } },
    ]);
    for (const [name, definition] of Object.entries(DEFINITIONS)) {
      await service.data(
        "mutation ($name: String!, $definition: MetricDefinition!) { defineMetric(name: $name, definition: $definition) { name } }",
        { name, definition },
      );
    }
    await assign("e", 30, () => ({ assignedAt: MONDAY }));
    ask = await askerWith(service, "aggregates", ["country"], Object.keys(DEFINITIONS));
    analyst = await askerWith(service, "analyst");
  });

  const means = async (args) => (await ask(`{ trend(${args}) { mean } }`)).data.trend.map(({ mean }) => mean);
  const WEEKS = 'from: "2025-01-06", to: "2025-01-20"';
  const readout = async (args, fields, asker = ask) =>
    (await asker(`{ experiment(name: "e") { readout(${args}) { ${fields} } } }`)).data.experiment.readout;
  const close = (value) => expect.closeTo(value, 9);

  test.each([
    ['trend(metric: {define: {measure: {events: {names: ["zeds_evnt"]}}}})', "define a metric"],
    ["trends(metric: {define: {measure: {}}}, by: {field: AGE_BAND})", "define a metric"],
    [
      'experiment(name: "e") { readout(metrics: [{define: {measure: {}}}]) { users } } overview',
      "define a metric",
    ],
    [
      'experiment(name: "e") { readout(metrics: [{metric: ACTIVE, window: {fromDay: 0, toDay: 1}}]) { users } } overview',
      "choose a window",
    ],
    ['trends(metric: {metric: MINUTES}, by: {field: EVENT_PROPERTY, name: "sesion"})', "by a property"],
    ["trends(metric: {metric: MINUTES}, by: {field: GOAL})", "by their goal"],
    ["trends(metric: {metric: MINUTES}, by: {field: AGE_BAND, ageBounds: [29]})", "the default ageBounds"],
    ['trends(metric: {metric: MINUTES}, by: {field: USER_ATTRIBUTE, name: "email"})', 'use "email"'],
    [
      'trend(metric: {metric: MINUTES}, users: {attributes: [{name: "email", notIn: ["zed"]}]})',
      'use "email"',
    ],
  ])("%s is refused", async (field, cause) => {
    const { errors } = await ask(`{ ${field} { __typename } }`);
    expect(errors[0]).toMatchObject({
      extensions: { code: "FORBIDDEN" },
      message: expect.stringContaining(cause),
    });
  });

  test.each([
    ["metric.surface", "trend(metric: {metric: MINUTES, surface: $name}) { mean }"],
    ["metric.surface", "trends(metric: {metric: MINUTES, surface: $name}, by: {field: AGE_BAND}) { label }"],
    ["surface", "trends(metric: {metric: MINUTES}, surface: $name, by: {field: AGE_BAND}) { label }"],
    [
      "metrics[0].surface",
      'experiment(name: "e") { readout(metrics: [{name: "revenue", surface: $name}]) { users } }',
    ],
  ])("a rare %s is refused as one that does not exist: %s", async (argument, field) => {
    for (const name of ["zed's room", "zed's roo"]) {
      expect((await ask(`query ($name: String) { ${field} }`, { name })).errors[0].message).toBe(
        `${argument} is "${name}"; expected a context that the events of 10 users or more have, such as "mix"`,
      );
    }
  });

  test("a named metric is hidden in a week with one contributor, just as in one with none", async () => {
    expect(await means(`metric: {name: "revenue"}, ${WEEKS}`)).toEqual([2, null, null]);
    expect(await means(`metric: {name: "MINUTES"}, ${WEEKS}`)).toEqual([7, 7, 7]);
  });

  test("a ratio needs enough users in its denominator", async () => {
    const week = 'metric: {name: "plays a gift"}, from: "2025-01-06", to: "2025-01-06"';
    expect(await means(week)).toEqual([close((60 * 7) / 13)]);
    expect(await means(`${week}, users: {experiment: "e", variant: "control"}`)).toEqual([null]);
  });

  test("a day with nothing in it leaves the week's other days shown", async () => {
    const days = 'grain: DAY, from: "2025-01-10", to: "2025-01-13"';
    expect(await means(`metric: {name: "revenue"}, ${days}`)).toEqual([
      close(1 / 3),
      close(1 / 3),
      null,
      null,
    ]);
  });

  test("a day with one contributor hides the day with twelve, even if it is not asked for", async () => {
    const tuesday = 'grain: DAY, from: "2025-01-07", to: "2025-01-07"';
    expect(await means(`metric: {name: "shares"}, ${tuesday}`)).toEqual([close(12 / 60)]);
    expect(await means(`metric: {name: "gifts"}, ${tuesday}`)).toEqual([null]);
  });

  test("the young's Monday is hidden, since their week less that is the one who tipped on Tuesday", async () => {
    const [tips, young] = [
      'metric: {name: "tips"}, from: "2025-01-06", to: "2025-01-07"',
      "users: {maxAge: 21}",
    ];
    expect(await means(`${tips}, grain: DAY`)).toEqual([close(27 / 60), close(13 / 60)]);
    expect(await means(`${tips}, ${young}`)).toEqual([close(16 / 30)]);
    expect(await means(`${tips}, ${young}, grain: DAY`)).toEqual([null, null]);
  });

  test("a split lists no rare value, and notIn cannot tell one from a value that nobody has", async () => {
    const day = 'metric: {metric: MINUTES}, grain: DAY, from: "2025-01-08", to: "2025-01-08"';
    const without = (value) =>
      `trend(${day}, users: {attributes: [{name: "country", notIn: ["${value}"]}]}) { users }`;
    const { data } = await ask(`{ rare: ${without("IS")} none: ${without("XX")}
      trends(${day}, by: {field: USER_ATTRIBUTE, name: "country"}) { label points { start users mean } } }`);
    // Zed's country is hidden with those of nine Swedes.
    expect(data).toEqual({
      rare: [{ users: 50 }],
      none: [{ users: 50 }],
      trends: [
        { label: "NL", points: [{ start: "2025-01-08", users: 30, mean: 1 }] },
        { label: "SE", points: [{ start: "2025-01-08", users: 20, mean: 1 }] },
      ],
    });
  });

  test("a split of which nothing can be shown is refused", async () => {
    const query = '{ trends(metric: {name: "refunds"}, by: {field: AGE_BAND}) { label } }';
    expect(codeOf(await ask(query))).toBe("COHORT_TOO_SMALL");
  });

  test("a readout shows a named metric where each variant has enough contributors or none", async () => {
    const hidden = async (cuped) => {
      const metrics = ["revenue", "shares", "gifts", "refunds", "plays a gift", "renewals"];
      const args = `cuped: ${cuped}, metrics: [${metrics.map((name) => `{name: "${name}"}`)}]`;
      return (await readout(args, "metrics { name hidden }")).metrics.flatMap(({ name, hidden }) =>
        hidden ? name : [],
      );
    };
    expect(await hidden(false)).toEqual(["gifts", "refunds", "plays a gift"]);
    // Only one user had renewed before assignment.
    expect(await hidden(true)).toEqual(["gifts", "refunds", "plays a gift", "renewals"]);
  });

  test("no week, segment or filter of a readout has a named metric, but each has minutes", async () => {
    const [args, shown] = ['metrics: [{name: "revenue"}, {metric: MINUTES}]', "metrics { hidden }"];
    const { byWeek, breakdown } = await readout(
      args,
      `byWeek { ${shown} } breakdown(by: {field: AGE_BAND}) { ${shown} }`,
    );
    const young = await readout(`${args}, users: {maxAge: 21}`, shown);
    expect([byWeek[0], byWeek[1], breakdown[0], young]).toEqual(
      Array(4).fill({ metrics: [{ hidden: true }, { hidden: false }] }),
    );
  });

  describe("a filtered readout of a newer experiment", () => {
    // It divides the blocks first, which would leave "e" none.
    afterEach(() => service.data('mutation { deleteExperiment(name: "new") }'));

    async function hidden(args) {
      const { data } = await ask(`{ experiment(name: "new") { readout(${args}) { metrics { hidden } } } }`);
      return data.experiment.readout.metrics.map(({ hidden }) => hidden);
    }

    test("hides an outcome that is named like a built-in metric", async () => {
      // Among the young, each variant has 14 users with the outcome. In another block, one alone might have it.
      await assign("new", 30, (n) => ({ assignedAt: MONDAY, outcomes: n > 0 ? { MINUTES: n } : {} }));
      const metrics = 'metrics: [{outcome: "MINUTES"}, {metric: MINUTES}]';
      expect(await hidden(metrics)).toEqual([false, false]);
      expect(await hidden(`${metrics}, users: {maxAge: 21}`)).toEqual([true, false]);
    });

    test("hides even minutes where some assignments have no time", async () => {
      await assign("new", 30, (n) => ({ assignedAt: n > 0 ? MONDAY : null }));
      const metrics = "metrics: [{metric: MINUTES}]";
      expect(await hidden(metrics)).toEqual([false]);
      expect(await hidden(`${metrics}, users: {maxAge: 21}`)).toEqual([true]);
    });
  });

  test("an experiment's own window is shown for all users only", async () => {
    await define({ name: "e", primary: { metric: { metric: "ACTIVE", window: { fromDay: 7, toDay: 14 } } } });
    const first = async (args) => (await readout(args, "metrics { hidden variants { mean } }")).metrics[0];
    expect(await first("cuped: true")).toEqual({ hidden: false, variants: [{ mean: 1 }, { mean: 1 }] });
    expect(await first("users: {maxAge: 21}")).toEqual({ hidden: true, variants: [] });
  });

  test.each([
    [{ name: "revenue" }, false, false],
    [{ name: "gifts" }, true, true],
    [{ metric: "MINUTES", surface: "zed's room" }, true, true],
    [{ metric: "MINUTES", surface: "zed's roo" }, true, true],
    [{ name: "misspelt" }, false, true],
  ])("an experiment on %j tells no rare name or figure", async (metric, isHidden, isDecisionHidden) => {
    await define({ name: "e", primary: { metric } });
    const fields = "metrics { hidden missing } decision { hidden reason variants { reason } }";
    const { metrics, decision } = await readout("cuped: true", fields);
    expect([metrics[0].hidden, decision.hidden]).toEqual([isHidden, isDecisionHidden]);
    expect(JSON.stringify([metrics, decision])).not.toContain("zed");
  });

  test("an analyst is told the rare name that a definition may have meant", async () => {
    const { metrics } = await readout('metrics: [{name: "misspelt"}]', "metrics { missing }", analyst);
    expect(metrics[0].missing).toContain("zeds_event");
  });
});
