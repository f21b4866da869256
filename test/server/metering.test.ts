import { afterEach, beforeAll, describe, expect, jest, test } from "@jest/globals";
import { getNullableType, isListType, parse } from "graphql";
import { policyOf } from "../../src/api/policy.js";
import { createSchema, fieldsOf } from "../../src/api/schema.js";
import { Meter } from "../../src/server/limits/meter.js";
import { pricesOf, totalOf } from "../../src/server/limits/prices.js";
import { selectionsOf } from "../../src/server/selections.js";
import { playsOn, trialsOf } from "../experiments/trials.js";
import { range } from "../support/range.js";
import { history, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";

const aliases = (count, field) =>
  range(count)
    .map((n) => `a${n}: ${field}`)
    .join(" ");
const refusedIn = (field) => ({
  code: "LIMIT_EXCEEDED",
  message: expect.stringContaining(`passed in ${field}.`),
});

afterEach(() => jest.restoreAllMocks());

const schema = createSchema();

test("every list in the schema has a stated length, and nothing else has", () => {
  const wrong = fieldsOf(schema).filter(
    ({ type, field }) =>
      isListType(getNullableType(field.type)) !== (policyOf(type, field).rows !== undefined),
  );
  expect(wrong.map(({ type, field }) => `${type}.${field.name}`)).toEqual([]);
});

// By hand: 1,000 for a field at the top, 1 for each value, and 15,000 for the scan, as docs/limits.md says.
// A list of names also takes a statement of 1,000, and is assumed to have 8 rows.
test.each([
  ["simulated", 1002],
  ["firstEventAt", 16_002],
  ["lastEventAt", 16_002],
  ["surfaces", 17_010],
  ["eventNames", 17_010],
])("the overview is charged a scan only for a field that makes one: %s costs %d", (field, cost) => {
  const document = parse(`{ overview { ${field} } }`);
  expect(
    totalOf(pricesOf(selectionsOf(schema, { document, definition: document.definitions[0], variables: {} }))),
  ).toBe(cost);
});

describe("an experiment that has run for a year", () => {
  const service = useService();
  const { assign, readout } = trialsOf(service);
  beforeAll(async () => {
    await assign("year", 2, () => ({ assignedAt: MONDAY }));
    await service.addEvents(
      ["control0", "control1", "b0", "b1"].flatMap((user) => playsOn(user, range(380))),
    );
  });

  test("gives all 52 weeks, with every figure of its readout", async () => {
    const results = `metrics { name variants { variant users mean } comparisons { variant difference lift pValue verdict
      interval { lower upper } sequentialInterval { lower upper } liftInterval { lower upper } } }`;
    const { byWeek } = await readout("year", `decision { action } ${results} byWeek { label ${results} }`);
    expect(byWeek).toHaveLength(52);
  });

  test("is charged for each week, and stops making them once it is over the limit", async () => {
    const charges = jest.spyOn(Meter.prototype, "charge");
    const query = `{ experiment(name: "year") { readout(metrics: [{metric: LISTENS}]) { ${aliases(9, "byWeek { label }")} } } }`;
    expect(await service.error(query)).toEqual(refusedIn("Readout.byWeek"));
    expect(charges.mock.calls.length).toBeLessThanOrEqual(2);
  });
});

describe("with a low limit", () => {
  const service = useService({ limits: { cost: 100_000 } });
  beforeAll(async () => {
    await service.addEvents([
      ...range(1000).map((n) => play("roamer", "t", MONDAY, { context: `surface ${n}` })),
      ...history("fan", "long", "LLS".repeat(334)),
    ]);
    for (const n of range(40)) await trialsOf(service).define({ name: `e${n}` });
  });

  test("a list that is longer than assumed comes whole while it fits", async () => {
    const { experiments, overview } = await service.data("{ experiments { name } overview { surfaces } }");
    expect([experiments.length, overview.surfaces.length]).toEqual([40, 1000]);
  });

  test.each([
    ["Overview.surfaces", `{ overview { ${aliases(6, "surfaces")} } }`],
    ["Query.experiments", "{ experiments { control running variants } }"],
    ["User.plays", `{ user(id: "roamer") { ${aliases(60, `plays(track: "t") { exposure }`)} } }`],
  ])("%s is charged for its real length", async (field, query) => {
    expect(await service.error(query)).toEqual(refusedIn(field));
  });

  test("a curve's second pass is charged by the curve's length, and only where it is asked for", async () => {
    const curve = (last, field) =>
      service.error(`{ exposureCurve(range: {last: ${last}}) { points { ${field} } } }`);
    expect([
      await curve(1000, "probability"),
      await curve(40, "carried"),
      await curve(1000, "carried"),
    ]).toEqual([undefined, undefined, refusedIn("Query.exposureCurve")]);
  });

  test("a field that two fragments select is charged once", async () => {
    const curves = range(10).map(() => "... { exposureCurve { users } }");
    expect(await service.error(`{ ${curves.join(" ")} }`)).toBeUndefined();
  });
});
