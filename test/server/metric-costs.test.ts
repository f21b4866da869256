import { afterEach, beforeAll, describe, expect, jest, test } from "@jest/globals";
import { parse } from "graphql";
import { createSchema } from "../../src/api/schema.js";
import { Meter } from "../../src/server/limits/meter.js";
import { pricesOf, totalOf } from "../../src/server/limits/prices.js";
import { selectionsOf } from "../../src/server/selections.js";
import { Transaction } from "../../src/store/db/transaction.js";
import { playsOn, trialsOf } from "../experiments/trials.js";
import { askerWith, codeOf } from "../support/public-key.js";
import { range } from "../support/range.js";
import { MONDAY } from "../support/rows.js";
import { useService } from "../support/service.js";

afterEach(() => jest.restoreAllMocks());

test("the deepest list in a definition is priced at 10 an item", () => {
  const cost = (items) => {
    const define = {
      measure: {},
      per: { events: { tracks: { attributes: [{ name: "a", in: Array(items).fill("x") }] } } },
    };
    const document = parse(
      "mutation ($input: ExperimentInput!) { defineExperiment(input: $input) { name } }",
    );
    const variables = { input: { name: "e", guardrails: [{ metric: { define } }] } };
    return totalOf(
      pricesOf(selectionsOf(createSchema(), { document, definition: document.definitions[0], variables })),
    );
  };
  expect(cost(1000) - cost(1)).toBe(9990);
});

describe("an experiment of ten weeks", () => {
  const service = useService({ cache: false });
  const { assign, define } = trialsOf(service);
  const windowed = (toDay) => ({ metric: "LISTENS", window: { fromDay: 0, toDay } });
  const BY_ARTIST = '{measure: {events: {tracks: {artists: ["a", "b"]}}}}';
  let ask;

  beforeAll(async () => {
    const ids = ["control", "b"].flatMap((variant) => range(10).map((n) => variant + n));
    await service.addUsers(ids.map((id) => ({ id, age: 30 })));
    await service.addEvents(
      ids.flatMap((id, n) =>
        playsOn(id, range(72), { context: `s${n % 2}`, properties: { os: `os${n % 4}`, device: id } }),
      ),
    );
    for (const name of ["plain", "own"]) await assign(name, 10, () => ({ assignedAt: MONDAY }));
    await service.data(`mutation { defineMetric(name: "theirs", definition: ${BY_ARTIST}) { name } }`);
    await define({ name: "own", primary: { metric: { name: "theirs" } }, secondary: [windowed(7)] });
    ask = await askerWith(service, "aggregates", [], ["theirs"]);
  });

  /** What a field is charged before it runs, beyond its fixed price. */
  async function charged(field, query, asker = (text) => service.ask(text)) {
    const spend = jest.spyOn(Meter.prototype, "spend").mockClear();
    expect((await asker(`{ ${query} }`)).errors).toBeUndefined();
    return spend.mock.calls.find(([{ fieldName }]) => fieldName === field)[1];
  }
  const readout = (metrics, fields = "users", name = "plain") =>
    `experiment(name: "${name}") { readout(metrics: ${metrics}) { ${fields} } }`;
  const WINDOWS = range(4).map((n) => `{metric: LISTENS, window: {fromDay: 0, toDay: ${n + 1}}}`);
  const SIGNALS = ["LISTENS", "SKIPS", "SAVES", "PLAYLIST_ADDS", "ARTIST_VIEWS", "ALBUM_VIEWS", "DOWNSTREAM"];
  const PREPAID = [
    ...[...SIGNALS, "ACTIVE_DAYS", "SKIP_RATE", "MAX_LOVE", "SUM_LOVE"].map((name) => `{metric: ${name}}`),
    ...SIGNALS.map((name) => `{metric: ${name}, normalized: true}`),
  ];

  // By hand, from the table in docs/limits.md. A measure of plays is 1,500, and 10 for the one name that it lists.
  const [MEASURE, PASS] = [1510, 15_000];
  const THEIRS = MEASURE + 30_000 + 20;

  test.each([
    ["the signals and their kin", `[${PREPAID}]`, 0],
    ["measures that share a pass", "[{metric: MINUTES}, {metric: ACTIVE}]", 2 * MEASURE],
    ["a ratio", "[{define: {measure: {}, per: {tally: ANY}}}]", 2 * MEASURE],
    [
      "two counts of artists",
      "[{metric: ARTISTS}, {define: {measure: {tally: ARTISTS}}}]",
      2 * MEASURE + 5000,
    ],
    ["first listens", "[{metric: NEW_ARTISTS}]", MEASURE + 10_000],
    ["a filter on tracks", `[{define: ${BY_ARTIST}}]`, THEIRS],
    ["the same by its name", '[{name: "theirs"}]', THEIRS],
    ["four windows", `[${WINDOWS}]`, 2 * PASS],
    [
      "counts on three surfaces",
      '[{metric: SAVES}, {metric: SAVES, surface: "s0"}, {metric: SAVES, surface: "s1"}]',
      10_000,
    ],
    [
      "weekly means on three",
      '[{metric: SUM_LOVE}, {metric: SUM_LOVE, surface: "s0"}, {metric: SUM_LOVE, surface: "s1"}]',
      PASS,
    ],
  ])("a readout, an A/A check and half of each week are charged for %s", async (_, metrics, cost) => {
    expect(await charged("readout", readout(metrics))).toBe(cost);
    expect(await charged("aaCheck", `aaCheck(metrics: ${metrics}, splits: 1) { users }`)).toBe(cost);
    expect(await charged("byWeek", readout(metrics, "byWeek { label }"))).toBe(5 * cost);
  });

  test("an experiment's own metrics are charged to its default readout and its decision", async () => {
    const query = readout(null, "decision { action }", "own");
    // The default signals take two passes, and the secondary metric's window a third.
    expect([await charged("readout", query), await charged("decision", query)]).toEqual([
      THEIRS + PASS,
      THEIRS,
    ]);
  });

  test.each([
    ["trend", "(metric: {metric: ACTIVE_DAYS}) { mean }", 0],
    ["trend", '(metric: {name: "theirs"}) { mean }', THEIRS],
    ["trends", '(metric: {metric: MINUTES}, by: {field: EVENT_PROPERTY, name: "os"}) { label }', 4 * MEASURE],
    [
      "trends",
      '(metric: {metric: SKIP_RATE}, by: {field: EVENT_PROPERTY, name: "device"}) { label }',
      40 * MEASURE,
    ],
    ["planExperiment", '(metric: {name: "theirs"}, lift: 0.1) { mean }', THEIRS],
  ])("%s%s is charged %d", async (field, rest, cost) => {
    expect(await charged(field, field + rest)).toBe(cost);
  });

  test("a public key's split by day is charged for its three passes", async () => {
    const query = "trends(metric: {metric: MINUTES}, grain: DAY, by: {field: AGE_BAND}) { label }";
    expect(await charged("trends", query, ask)).toBe(2 * PASS + 3 * MEASURE);
  });

  test("a readout that is too costly is refused before it looks at a track", async () => {
    const metrics = range(40).map((n) => `{define: {measure: {events: {tracks: {search: "x${n}"}}}}}`);
    const statements = jest.spyOn(Transaction.prototype, "row");
    const searches = () =>
      statements.mock.calls.filter((call) => JSON.stringify(call).includes("concat_ws")).length;
    expect(await service.error(`{ ${readout(`[${metrics}]`)} }`)).toEqual({
      code: "LIMIT_EXCEEDED",
      message: expect.stringContaining("passed in Experiment.readout."),
    });
    expect(searches()).toBe(0);
    await service.data(`{ ${readout(`[${metrics.slice(0, 20)}]`)} }`);
    // No track matches, so each filter is used again to see whether any event in the log counts.
    expect(searches()).toBe(40);
  });

  test("a bad metric gets its field's own error", async () => {
    expect((await service.error(`{ ${readout('[{metric: SAVES}, {name: "thiers"}]')} }`)).message).toMatch(
      /^metrics\[1\]\.name is "thiers"/,
    );
    expect(codeOf(await ask('{ trend(metric: {name: "a\\u0000"}) { mean } }'))).toBe("BAD_USER_INPUT");
  });
});
