import { beforeAll, describe, expect, jest, test } from "@jest/globals";
import { Meter } from "../../src/server/limits/meter.js";
import { trialsOf } from "../experiments/trials.js";
import { askerWith, bearer, codeOf } from "../support/public-key.js";
import { range } from "../support/range.js";
import { action, DAY, HOUR, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";
import { reprise } from "../support/command.js";

const REVENUE = { measure: { tally: "VALUE", events: { names: ["purchase"] } } };
const INLINE = {
  measure: { events: { properties: [{ name: "os", in: ["beos"] }], tracks: { ids: ["leaked-demo"] } } },
};
const WEEK = 'from: "2025-01-06", to: "2025-01-06"';

// Each of 30 users a variant plays once or twice a day for two weeks, and buys once: for 2 or 3 in the control, and for
// 12 or 13 in b.
describe("a shop that has defined its revenue", () => {
  const service = useService({ limits: { rate: 100_000 } });
  const { assign, define } = trialsOf(service);
  const ids = ["control", "b"].flatMap((variant) => range(30).map((n) => variant + n));
  const defineMetric = (name, definition = REVENUE) =>
    service.data(
      "mutation ($name: String!, $definition: MetricDefinition!) { defineMetric(name: $name, definition: $definition) { name } }",
      { name, definition },
    );
  let plain, listing, analyst;

  beforeAll(async () => {
    await service.addUsers(ids.map((id) => ({ id, age: 30 })));
    await service.addEvents(
      ids.flatMap((id, n) => [
        ...range(14).flatMap((day) =>
          range(1 + (n % 2)).map((nth) =>
            play(id, "leaked-demo", MONDAY + day * DAY + (1 + nth) * HOUR, { properties: { os: "beos" } }),
          ),
        ),
        { ...action("purchase", id, "leaked-demo", MONDAY + DAY), value: (n < 30 ? 2 : 12) + (n % 2) },
      ]),
    );
    for (const name of ["revenue", "revenue_net"]) await defineMetric(name);
    plain = await askerWith(service, "aggregates");
    listing = await askerWith(service, "aggregates", [], ["revenue"]);
    analyst = await askerWith(service, "analyst");
  });

  async function start(name, definition) {
    await define({ name, ...definition });
    await assign(name, 30, () => ({ assignedAt: MONDAY }));
  }

  test("a key lists only its own defined metrics, though another has just asked the same", async () => {
    const seen = async (ask) => {
      const { data } = await ask('{ metrics { name builtIn } metric(name: "revenue") { name } }');
      expect(data.metrics).toContainEqual({ name: "MINUTES", builtIn: true });
      return [data.metrics.flatMap(({ name, builtIn }) => (builtIn ? [] : name)), data.metric];
    };
    expect(await seen(listing)).toEqual([["revenue"], { name: "revenue" }]);
    expect(await seen(plain)).toEqual([[], null]);
  });

  test("a trend that one key was given is refused to the next", async () => {
    const query = `{ trend(metric: {name: "revenue"}, ${WEEK}) { mean } }`;
    expect(await listing(query)).toEqual({ data: { trend: [{ mean: 7.5 }] } });
    expect(codeOf(await plain(query))).toBe("FORBIDDEN");
  });

  test.each([
    ["trend", "trend(metric: {name: $name}) { mean }"],
    ["trends", "trends(metric: {name: $name}, by: {field: AGE_BAND}) { label }"],
    ["readout", 'experiment(name: "readout") { readout(metrics: [{name: $name}]) { users } }'],
  ])("%s refuses and charges an unlisted metric as one that does not exist", async (field, selection) => {
    await start(field, { primary: { metric: { name: "revenue_net" } } });
    const charges = [];
    for (const name of ["revenue_net", "revenue_nat", "private metric 1"]) {
      const spend = jest.spyOn(Meter.prototype, "spend").mockClear();
      const { errors } = await listing(`query ($name: String) { ${selection} }`, { name });
      expect(errors[0]).toMatchObject({
        extensions: { code: "FORBIDDEN" },
        message: `An aggregates key may not read the metric "${name}", only the built-in ones and those that \`reprise keys create --metric\` gave it ("revenue"). Use an analyst key for that.`,
      });
      charges.push(spend.mock.calls.map(([, cost]) => cost));
    }
    expect(charges[0]).toEqual(charges[1]);
  });

  test("a key loses a metric that is deleted, and does not gain a new one of that name", async () => {
    await defineMetric("revenue_old");
    const ask = await askerWith(service, "aggregates", [], ["revenue_old"]);
    const query = `{ trend(metric: {name: "revenue_old"}, ${WEEK}) { mean } }`;
    expect(await ask(query)).toEqual({ data: { trend: [{ mean: 7.5 }] } });
    await service.data('mutation { deleteMetric(name: "revenue_old") }');
    await defineMetric("revenue_old");
    expect(codeOf(await ask(query))).toBe("FORBIDDEN");
    await service.data('mutation { deleteMetric(name: "revenue_old") }');
  });

  const TERMS = "primary { metric } guardrails { metric } secondary { metric }";
  const RESULTS = "metrics { name hidden missing variants { mean } comparisons { pValue adjustedPValue } }";
  const EXPERIMENT = `name ${TERMS} definitions { ${TERMS} } readout {
    ${RESULTS} byWeek { ${RESULTS} } breakdown(by: {field: AGE_BAND}) { ${RESULTS} }
    decision { action variant hidden reason variants { reason guardrails { metric status interval { lower } } } } }`;
  const experiment = async (ask, name) =>
    (await ask(`{ experiment(name: "${name}") { ${EXPERIMENT} } }`)).data.experiment;

  test("an experiment on unlisted and inline metrics gives its action, and no name or figure of theirs", async () => {
    await define({ name: "secret", primary: { metric: { name: "revenue_net" } } });
    await start("secret", {
      primary: { metric: { name: "revenue" } },
      guardrails: [{ metric: { define: INLINE }, margin: 20 }],
      secondary: [{ name: "revenue_net" }],
    });
    const [whole, shown] = [await experiment(analyst, "secret"), await experiment(plain, "secret")];
    const all = await plain(`{ experiments { ${TERMS} definitions { ${TERMS} } } }`);
    expect(all.errors).toBeUndefined();
    for (const secret of ["revenue", "beos", "leaked-demo", "12.5", "400%"]) {
      expect(JSON.stringify(whole)).toContain(secret);
      expect(JSON.stringify([shown, all])).not.toContain(secret);
    }
    expect(shown).toMatchObject({
      primary: { metric: "private metric 2" },
      guardrails: [{ metric: "private metric 3" }],
      secondary: [{ metric: "private metric 1" }],
    });
    const { metrics, byWeek, breakdown, decision } = shown.readout;
    for (const some of [metrics, byWeek[0].metrics, breakdown[0].metrics]) {
      expect(some.slice(0, 4)).toMatchObject([
        ...[2, 3, 1].map((n) => ({
          name: `private metric ${n}`,
          hidden: true,
          variants: [],
          comparisons: [],
        })),
        { name: "SAVES", hidden: false },
      ]);
    }
    expect(decision).toMatchObject({
      action: "SHIP",
      variant: "b",
      hidden: true,
      reason: expect.stringContaining("--metric"),
      variants: [{ guardrails: [{ metric: "private metric 3", status: "HELD", interval: null }] }],
    });
  });

  test("a private secondary metric leaves the decision shown, but not the corrected p of others", async () => {
    await start("aside", { primary: { metric: { name: "revenue" } }, secondary: [{ define: INLINE }] });
    const { metrics, decision } = (await experiment(listing, "aside")).readout;
    expect(metrics.slice(0, 2)).toMatchObject([
      { name: "revenue", hidden: false, comparisons: [{ pValue: expect.any(Number), adjustedPValue: null }] },
      { name: "private metric 1", hidden: true },
    ]);
    expect(decision).toMatchObject({
      hidden: false,
      reason: expect.stringContaining("raises revenue by 400%"),
    });
  });

  test("listing a name does not open what an experiment kept under it before", async () => {
    await defineMetric("sales");
    await start("earlier", { primary: { metric: { name: "sales" } } });
    await defineMetric("sales", { measure: { tally: "ANY", events: { names: ["purchase"] } } } as any);
    const ask = await askerWith(service, "aggregates", [], ["sales"]);
    const { readout } = await experiment(ask, "earlier");
    await service.data('mutation { deleteMetric(name: "sales") }');
    expect(readout.metrics[0]).toMatchObject({ name: "private metric 1", hidden: true, variants: [] });
  });

  test("a listed metric that is named like a private one opens nothing else", async () => {
    await defineMetric("private metric 1");
    const ask = await askerWith(service, "aggregates", [], ["private metric 1"]);
    await start("alike", { primary: { metric: { name: "revenue" } } });
    const { readout } = await experiment(ask, "alike");
    await service.data('mutation { deleteMetric(name: "private metric 1") }');
    expect(readout.metrics[0]).toMatchObject({
      name: "private metric 2",
      hidden: true,
    });
  });

  test("the command lists a key's metrics, and takes only defined ones, for an aggregates key", async () => {
    const keys = (...args) => reprise(["keys", ...args], { env: { DATABASE_URL: service.database.url } });
    const create = (role, ...names) =>
      keys("create", "site", "--role", role, ...names.flatMap((name) => ["--metric", name]));
    expect((await create("aggregates", "revenu")).stderr).toContain(
      '--metric is "revenu"; expected a defined metric (built-in ones are always open), such as "revenue"',
    );
    expect((await create("analyst", "revenue")).stderr).toContain("expected aggregates, with --metric");
    const key = (await create("aggregates", "revenue", "revenue_net")).stdout.trim();
    expect(await service.ask('{ metric(name: "revenue_net") { name } }', {}, bearer(key))).toEqual({
      data: { metric: { name: "revenue_net" } },
    });
    expect((await keys("list")).stdout).toContain("site (metrics: revenue, revenue_net)\n");
  });
});
