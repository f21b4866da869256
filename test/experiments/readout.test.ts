import { beforeAll, describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { saveAssignments } from "../../src/store/experiments/save-assignments.js";
import { anyEvent } from "../support/any-event.js";
import { distinct, signalsOf } from "../support/naive-weeks.js";
import { near } from "../support/near.js";
import { action, DAY, history, MONDAY, play, WEEK } from "../support/rows.js";
import { useService } from "../support/service.js";
import { DEFINE, playsOn } from "./trials.js";
import { range } from "../support/range.js";

const service = useService();
const START = MONDAY + 4 * WEEK + 2 * DAY;

const assign = (experiment, rows) =>
  service.store.write((writer) =>
    saveAssignments(
      writer,
      rows.map(([userId, variant, assignedAt = START, outcomes = []]) => ({
        experiment,
        userId,
        variant,
        assignedAt,
        outcomes,
      })),
    ),
  );
const define = (input) => service.data(DEFINE, { input });
const query = (name, args = "cuped: true") => `{ experiment(name: "${name}") { readout(${args}) {
  users usersInSeveralVariants sampleRatio { pValue mismatch }
  metrics { name usersLeftOut cap variants { variant users mean } comparisons {
    difference interval { lower upper } sequentialInterval { lower upper } lift liftInterval { lower upper }
    pValue sequentialPValue adjustedPValue detectableDifference detectableLift verdict } } } } }`;
const readout = async (name, args) => (await service.data(query(name, args))).experiment.readout;
const saves = (user, count, from) =>
  Array.from({ length: count }, (_, n) => action("save", user, "t", from + n));

// Daily listeners who are in no experiment, so that the log covers seven weeks whatever a test adds.
beforeAll(() => service.addEvents(range(25).flatMap((n) => playsOn(`regular${n}`, range(49)))));

describe("against SciPy's ttest_ind with equal_var=False", () => {
  const after = [0, 1, 1, 2, 3, 5, 8, 2, 0, 4, 2, 4, 3, 9, 6, 7, 1, 5, 12, 3];
  const before = [1, 0, 2, 2, 4, 4, 9, 1, 0, 3, 0, 3, 1, 7, 4, 6, 0, 2, 9, 2];

  beforeAll(async () => {
    await service.addEvents(
      after.flatMap((count, user) => [
        ...saves(`s${user}`, count, START),
        ...saves(`s${user}`, before[user], START - 28 * DAY),
        ...saves(`s${user}`, 1, START - 28 * DAY - 1),
      ]),
    );
    await assign(
      "scipy",
      after.map((_, user) => [`s${user}`, user < 10 ? "Control" : "new"]),
    );
  });

  test("without CUPED", async () => {
    expect((await readout("scipy", "metrics: [{metric: SAVES}], cuped: false")).metrics[0]).toMatchObject(
      near({
        variants: [
          { variant: "Control", users: 10, mean: 2.6 },
          { variant: "new", users: 10, mean: 5.2 },
        ],
        comparisons: [
          {
            difference: 2.6,
            lift: 1,
            pValue: 0.068315651,
            interval: { lower: -0.218805843, upper: 5.418805843 },
          },
        ],
      }),
    );
  });

  test("with CUPED, on exactly the 28 days before; under 25 users there is no verdict", async () => {
    await define({ name: "scipy", endsAt: new Date(START + DAY), fixedHorizon: true });
    expect((await readout("scipy", "metrics: [{metric: SAVES}]")).metrics[0]).toMatchObject(
      near({
        variants: [{ mean: 3.015789474 }, { mean: 4.784210526 }],
        comparisons: [
          {
            pValue: 0.00032271835,
            adjustedPValue: 0.00032271835,
            interval: { lower: 0.938143186, upper: 2.598698919 },
            // By NumPy. Taking the mean of the earlier counts as exact would give 0.2018 to 0.9709.
            liftInterval: { lower: 0.194367079, upper: 0.97840779 },
            verdict: "INCONCLUSIVE",
          },
        ],
      }),
    );
  });

  test("capping lowers values to the percentile of those above the lowest, 8.3 by NumPy", async () => {
    expect(
      (await readout("scipy", "metrics: [{metric: SAVES}], cuped: false, capPercentile: 90")).metrics[0],
    ).toMatchObject(near({ cap: 8.3, variants: [{ mean: 2.6 }, { mean: (52 - 0.7 - 3.7) / 10 }] }));
  });
});

test("counts are exact wherever in a week assignment and end fall", async () => {
  const time = anyEvent.map(({ timestamp }) => timestamp);
  const names = { listens: "LISTENS", skips: "SKIPS", saves: "SAVES", downstream: "DOWNSTREAM" };
  let run = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(anyEvent, { minLength: 25, maxLength: 40 }),
      time,
      time,
      async (some, one, other) => {
        const [name, from, to] = [`exact${run++}`, Math.min(one, other), Math.max(one, other) + 1];
        const events = distinct(
          [...some, play("a", "w", MONDAY, { context: "weekly" })].map((event) => ({
            ...event,
            userId: name,
          })),
        );
        await service.addEvents(events);
        await assign(name, [[name, "control", from]]);
        await define({ name, endsAt: new Date(to) });
        for (const surface of [null, "weekly"]) {
          const metrics = Object.values(names).map((metric) => `{metric: ${metric}}`);
          const result = await readout(name, `surface: ${JSON.stringify(surface)}, metrics: [${metrics}]`);
          const signals = events
            .filter(({ timestamp }) => timestamp >= from && timestamp < to)
            .flatMap((event) => signalsOf(events, event, surface));
          expect(result.metrics.map(({ variants }) => variants[0].mean)).toEqual(
            Object.keys(names).map((signal) => signals.filter((found) => found === signal).length),
          );
        }
      },
    ),
    { seed: 1, numRuns: 15 },
  );
});

test("weekly metrics use the whole weeks after assignment, against the baseline frozen at assignment", async () => {
  const counts = [1, 3, 50, 10, 10, 50];
  await service.addEvents(counts.flatMap((count, week) => saves("frozen", count, MONDAY + week * WEEK)));
  await assign("frozen", [
    ["frozen", "control", MONDAY + 2 * WEEK + 1],
    ["no events", "control", MONDAY],
  ]);
  await define({ name: "frozen", endsAt: new Date(MONDAY + 6 * WEEK - 1) });
  // By hand: the baseline {1, 3} has mean 2 and deviation √2, and only the two weeks of 10 are whole.
  expect(
    (await readout("frozen", "metrics: [{metric: SAVES, normalized: true}, {metric: SUM_LOVE}]")).metrics,
  ).toMatchObject(
    near([
      { usersLeftOut: 1, variants: [{ users: 1, mean: 8 / Math.SQRT2 }] },
      { usersLeftOut: 0, variants: [{ users: 2, mean: 5 }] },
    ]),
  );
});

describe("who is in", () => {
  beforeAll(async () => {
    await assign("entry", [
      ["e1", "control"],
      ["e1", "control", START - DAY],
      ["e2", "control"],
      ["e2", "b", START + 1],
      ["e3", "b"],
      ["e3", "control", START + WEEK],
      ["e4", "b", START + WEEK],
    ]);
    await define({ name: "entry", endsAt: new Date(START + WEEK) });
    await service.addEvents([
      ...saves("e1", 3, START - DAY),
      ...history("e1", "old", "LL", { start: START - 2 * DAY }),
      ...history("e3", "new", "LS", { start: START }),
    ]);
  });

  test("a user enters at their first assignment before the end, unless they were in several variants by then", async () => {
    expect(await readout("entry", "metrics: [{metric: SAVES}], cuped: false")).toMatchObject({
      users: 2,
      usersInSeveralVariants: 1,
      metrics: [
        {
          variants: [
            { variant: "control", mean: 3 },
            { variant: "b", mean: 0 },
          ],
        },
      ],
    });
  });

  test("filters select the entrants, and curves by variant count only histories begun after assignment", async () => {
    expect(
      await service.data(`{
        all: users(filter: {experiment: "entry"}) { nodes { id } }
        b: exposureCurve(users: {experiment: "entry", variant: "b"}, range: {last: 2}) { users }
        exposureCurves(by: {field: VARIANT, name: "entry"}, range: {last: 2}) { label } }`),
    ).toEqual({
      all: { nodes: [{ id: "e1" }, { id: "e3" }] },
      b: { users: 1 },
      exposureCurves: [{ label: "b" }],
    });
    expect(
      (await service.error(`{ users(filter: {experiment: "entry", variant: "c"}) { totalCount } }`)).message,
    ).toBe('variant is "c"; expected a variant of the experiment ("b", "control")');
  });

  test("a repeated assignment is stored once, and an invalid one refuses its batch", async () => {
    const record = (...times) =>
      service.ask(
        `mutation ($rows: [AssignmentInput!]!) { recordAssignments(assignments: $rows) { stored duplicates } }`,
        {
          rows: times.map((assignedAt) => ({
            experiment: "live",
            userId: "l",
            variant: "control",
            assignedAt,
          })),
        },
      );
    expect((await record(new Date(START), "2999-01-01T00:00:00Z")).errors[0].message).toMatch(
      /^assignments\[1\]\.assignedAt is/,
    );
    expect(await record(new Date(START), new Date(START))).toEqual({
      data: { recordAssignments: { stored: 1, duplicates: 1 } },
    });
  });
});

describe("odd inputs give nulls or a named cause", () => {
  const NOTHING = {
    interval: null,
    sequentialInterval: null,
    liftInterval: null,
    pValue: null,
    adjustedPValue: null,
    detectableDifference: null,
    verdict: "INCONCLUSIVE",
  };
  const EVERY_KIND =
    "metrics: [{metric: SAVES}, {metric: SKIP_RATE}, {metric: MAX_LOVE}, {metric: SAVES, normalized: true}, {metric: SURVEYED_SATISFACTION}], capPercentile: 99";

  beforeAll(async () => {
    await assign("alone", [["o1", "control"]]);
    await assign("headless", [
      ["o1", "a"],
      ["o2", "b"],
    ]);
  });

  test("one variant has nothing to compare", async () => {
    const result = await readout("alone", EVERY_KIND);
    expect(result.sampleRatio).toEqual({ pValue: null, mismatch: false });
    expect(result.metrics.map(({ variants, comparisons }) => [variants[0].mean, comparisons])).toEqual(
      [0, null, 0, null, null].map((mean) => [mean, []]),
    );
  });

  test.each([1, 30])("%i users a variant with no events have no test", async (size) => {
    await assign(
      `quiet${size}`,
      Array.from({ length: 2 * size }, (_, user) => [`q${user}`, user % 2 ? "control" : "b"]),
    );
    for (const { comparisons } of (await readout(`quiet${size}`, EVERY_KIND)).metrics)
      expect(comparisons).toMatchObject([{ ...NOTHING, lift: null }]);
  });

  test("an experiment that is defined before it has users reads as empty", async () => {
    await define({
      name: "planned",
      weights: [
        { variant: "control", weight: 1 },
        { variant: "b", weight: 1 },
      ],
    });
    const { users, metrics } = await readout("planned");
    expect([users, metrics.length, metrics[0].comparisons]).toMatchObject([
      0,
      10,
      [{ ...NOTHING, difference: null }],
    ]);
  });

  test("assignments without times serve their outcomes, constant or missing, and nothing else", async () => {
    await assign(
      "untimed",
      Array.from({ length: 60 }, (_, user) => [
        `q${user}`,
        user % 2 ? "control" : "b",
        null,
        user < 58 ? [["price", 0.1]] : [],
      ]),
    );
    expect((await readout("untimed")).metrics).toMatchObject([
      { name: "price", usersLeftOut: 2, comparisons: [{ ...NOTHING, difference: 0 }] },
    ]);
    expect(await service.data(`{ experiment(name: "untimed") { running outcomes } }`)).toEqual({
      experiment: { running: false, outcomes: ["price"] },
    });
    expect((await service.error(query("untimed", "metrics: [{metric: SAVES}]"))).message).toContain(
      "have no assigned_at",
    );
    expect((await service.error(query("untimed", `metrics: [{outcome: "cost"}]`))).message).toBe(
      `outcome is "cost"; expected an outcome of the experiment's assignments ("price")`,
    );
  });

  test("no control, a misspelt surface and a missing model are errors", async () => {
    expect((await service.error(query("headless"))).message).toBe(
      '"headless" has no control. Name one of its variants ("a", "b") with defineExperiment.',
    );
    expect((await service.error(query("alone", `surface: "wekly"`))).message).toMatch(/^surface is "wekly"/);
    expect((await service.error(query("alone", "metrics: [{metric: SATISFACTION}]"))).code).toBe(
      "MODEL_NOT_FITTED",
    );
  });

  test.each([
    [{ control: "c" }, "input.control"],
    [{ weights: [{ variant: "a", weight: 1 }] }, "input.weights"],
    [{ weights: [{ variant: "a", weight: 0 }] }, "input.weights[0].weight"],
    [{ guardrails: [{ metric: { metric: "SKIPS" }, margin: 1 }] }, "input.primary"],
    [{ primary: { metric: {} } }, "primary.metric"],
    [
      { primary: { metric: { metric: "SAVES" } }, guardrails: [{ metric: { metric: "SKIPS" }, margin: -1 }] },
      "input.guardrails[0].margin",
    ],
    [{ capPercentile: 0.99 }, "input.capPercentile"],
  ])("the definition %j is refused by name", async (input, name) => {
    const { code, message } = await service.error(DEFINE, { input: { name: "headless", ...input } });
    expect([code, message.split(" ")[0]]).toEqual(["BAD_USER_INPUT", name]);
  });
});
