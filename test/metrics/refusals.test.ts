import { beforeAll, describe, expect, test } from "@jest/globals";
import { range } from "../support/range.js";
import { action, DAY, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";

const service = useService();

const TREND = "query ($metric: MetricInput!) { trend(metric: $metric) { mean } }";
const USER = 'query ($metric: MetricInput!) { user(id: "ann") { trend(metric: $metric) { value } } }';
const READOUT = `query ($metric: MetricInput!) {
  experiment(name: "trial") { readout(metrics: [{metric: LISTENS}, $metric]) { metrics { name } } } }`;
const DEFINE = `mutation ($name: String!, $definition: MetricDefinition!) {
  defineMetric(name: $name, definition: $definition) { name } }`;

const refusal = (start) => ({
  code: "BAD_USER_INPUT",
  message: expect.stringMatching(new RegExp(`^${start.replace(/[.[\]]/g, "\\$&")}[ :]`)),
});
const counting = (events) => ({ measure: { events } });

beforeAll(async () => {
  await service.addEvents([
    play("ann", "t", MONDAY, { context: "radio", properties: { platform: "ios", session: "s" } }),
    action("purchase", "ann", null, MONDAY + DAY, "shop"),
  ]);
  await service.addUsers([{ id: "ann", attributes: { country: "FR", plan: "free" } }]);
  await service.addTracks([{ id: "t", attributes: { label: "Blue" } }]);
  await service.data(DEFINE, { name: "revenue", definition: counting({ names: ["purchase"] }) });
  await service.data(`mutation { recordAssignments(assignments: [
    {experiment: "trial", userId: "ann", variant: "control", assignedAt: "2025-01-06T00:00:00Z"}]) { __typename } }`);
});

describe("a bad definition", () => {
  const platform = { name: "platform", in: ["ios"] };
  test.each<[string, any]>([
    ["property", { tally: "PROPERTY_VALUES" }],
    ["property", { tally: "COUNT", property: "session" }],
    ["tally", { tally: "MINUTES", events: { names: ["purchase"] } }],
    ["events.names", { events: { names: [] } }],
    ["events.names", { events: { names: range(1001).map(String) } }],
    ["events.names[1]", { events: { names: ["play", ""] } }],
    ["events.names[0]", { events: { names: ["x".repeat(201)] } }],
    ["events.listened", { events: { names: ["save"], listened: true } }],
    ["events.firstListen", { events: { names: ["save"], firstListen: "TRACK" } }],
    ["events.listened", { events: { listened: false, firstListen: "ARTIST" } }],
    ["events.properties", { events: { properties: Array(11).fill(platform) } }],
    ["events.properties[0].in", { events: { properties: [platform, { ...platform, in: ["web"] }] } }],
    ["events.properties[0].in", { events: { properties: [platform, { name: "platform", notIn: ["ios"] }] } }],
    ["events.properties[1]", { events: { properties: [platform, { name: "platform" }] } }],
    ["events.properties[0]", { events: { properties: [{ ...platform, notIn: ["tv"] }] } }],
    ["events.properties[0].in", { events: { properties: [{ name: "platform", in: [] }] } }],
    ["events.properties[0].notIn", { events: { properties: [{ name: "platform", notIn: [] }] } }],
    ["events.properties[0].in[1]", { events: { properties: [{ name: "platform", in: ["ios", "a\0b"] }] } }],
    ["events.properties[0].name", { events: { properties: [{ name: "", in: ["ios"] }] } }],
    ["events.tracks.genres", { events: { tracks: { genres: [] } } }],
    ["events.tracks.attributes[0]", { events: { tracks: { attributes: [{ name: "label" }] } } }],
    [
      "events.tracks.releasedFrom",
      { events: { tracks: { releasedFrom: "2020-01-02", releasedTo: "2020-01-01" } } },
    ],
  ])("is refused by its %s wherever it is given (%#)", async (field, measure) => {
    const metric = { define: { measure } };
    expect(await service.error(TREND, { metric })).toEqual(refusal(`metric.define.measure.${field}`));
    expect(await service.error(USER, { metric })).toEqual(refusal(`metric.define.measure.${field}`));
    expect(await service.error(READOUT, { metric })).toEqual(refusal(`metrics[1].define.measure.${field}`));
    expect(await service.error(DEFINE, { name: "bad", definition: { measure: {}, per: measure } })).toEqual(
      refusal(`definition.per.${field}`),
    );
  });
});

test.each<[string, any]>([
  ["", {}],
  ["", { metric: "LISTENS", name: "revenue" }],
  ["", { name: "revenue", define: { measure: {} } }],
  ["", { metric: "LISTENS", define: { measure: {} } }],
  [".normalized", { define: { measure: {}, per: {} }, normalized: true }],
  [".normalized", { metric: "SKIP_RATE", normalized: true }],
  [".question", { metric: "LISTENS", question: "fun" }],
  [".surface", { metric: "LISTENS", surface: "radio", wholeLog: true }],
  [".window.fromDay", { metric: "ACTIVE", window: { fromDay: -1, toDay: 7 } }],
  [".window.toDay", { metric: "ACTIVE", window: { fromDay: 7, toDay: 7 } }],
  [".window.toDay", { metric: "ACTIVE", window: { fromDay: 7, toDay: 3651 } }],
  [".window", { outcome: "paid", window: { fromDay: 0, toDay: 7 } }],
])("a readout refuses metrics[1]%s in %j", async (field, metric) => {
  expect(await service.error(READOUT, { metric })).toEqual(refusal(`metrics[1]${field}`));
});

test.each([
  ["metric.window", "trend(metric: {metric: ACTIVE, window: {fromDay: 0, toDay: 7}}) { mean }"],
  ["metric.outcome", 'trend(metric: {outcome: "paid"}) { mean }'],
  ["grain", "trend(metric: {metric: MINUTES, normalized: true}, grain: DAY) { mean }"],
  ["grain", "trend(metric: {metric: SATISFACTION}, grain: DAY) { mean }"],
  ["from", 'trend(metric: {metric: MINUTES}, grain: DAY, from: "2025-01-08", to: "2025-01-07") { mean }'],
  ["by.name", "trends(metric: {metric: MINUTES}, by: {field: EVENT_PROPERTY}) { label }"],
  ["by.name", "trends(metric: {metric: MINUTES}, by: {field: USER_ATTRIBUTE}) { label }"],
  ["by.ageBounds", "trends(metric: {metric: MINUTES}, by: {field: AGE_BAND, ageBounds: [30, 20]}) { label }"],
  [
    "by.field",
    'trends(metric: {metric: SATISFACTION}, by: {field: EVENT_PROPERTY, name: "platform"}) { label }',
  ],
])("a trend refuses its %s in %s", async (field, question) => {
  expect(await service.error(`{ ${question} }`)).toEqual(refusal(field));
});

describe("a misspelt name", () => {
  const misspelt = (field, given, nearest) => ({
    code: "BAD_USER_INPUT",
    message: expect.stringMatching(new RegExp(`${field} is "${given}"; expected .*, such as "${nearest}"`)),
  });
  const condition = (name) => [{ name, notIn: ["x"] }];

  test.each<[string, string, string, any]>([
    ["measure.events.names", "purchse", "purchase", { define: counting({ names: ["play", "purchse"] }) }],
    ["per.events.names", "sav", "save", { define: { measure: {}, per: { events: { names: ["sav"] } } } }],
    [
      "measure.property",
      "sesion",
      "session",
      { define: { measure: { tally: "PROPERTY_VALUES", property: "sesion" } } },
    ],
    [
      "events.properties.name",
      "Platform",
      "platform",
      { define: counting({ properties: condition("Platform") }) },
    ],
    [
      "tracks.attributes.name",
      "lable",
      "label",
      { define: counting({ tracks: { attributes: condition("lable") } }) },
    ],
    ["surface", "raido", "radio", { metric: "MINUTES", surface: "raido" }],
    ["name", "revenu", "revenue", { name: "revenu" }],
    ["name", "minutes", "MINUTES", { name: "minutes" }],
  ])("in %s, %s, is answered with %s", async (field, given, nearest, metric) => {
    for (const question of [TREND, USER, READOUT])
      expect(await service.error(question, { metric })).toEqual(misspelt(field, given, nearest));
  });

  test.each([
    ["EVENT_PROPERTY", "platfrom", "platform"],
    ["USER_ATTRIBUTE", "contry", "country"],
  ])("of a split by %s, %s, is answered with %s", async (field, given, nearest) => {
    expect(
      await service.error(
        `{ trends(metric: {metric: MINUTES}, by: {field: ${field}, name: "${given}"}) { label } }`,
      ),
    ).toEqual(misspelt("name", given, nearest));
  });
});

test("a stored definition may name what is yet to come, and counts it when it comes", async () => {
  const events = {
    names: ["share"],
    properties: [{ name: "network", in: ["mail"] }],
    tracks: { attributes: [{ name: "mood", in: ["calm"] }] },
  };
  await service.data(DEFINE, { name: "shares", definition: counting(events) });
  const shares = async () => (await service.data(TREND, { metric: { name: "shares" } })).trend.at(-1).mean;
  expect(await shares()).toBe(0);

  const share = (network, time) => ({ ...action("share", "ann", "t", time), properties: { network } });
  await service.addEvents([share("mail", MONDAY + 1), share("mail", MONDAY + 2), share("chat", MONDAY + 3)]);
  expect(await shares()).toBe(0);
  await service.addTracks([{ id: "t", attributes: { mood: "calm" } }]);
  expect(await shares()).toBe(2);
});

test("a stored `notIn` on a property or an attribute that is yet to come passes everything", async () => {
  const absent = [{ name: "never sent", notIn: ["x"] }];
  await service.data(DEFINE, {
    name: "all",
    definition: counting({ properties: absent, tracks: { attributes: absent } }),
  });
  expect((await service.data(TREND, { metric: { name: "all" } })).trend.at(-1).mean).toBe(1);
});
