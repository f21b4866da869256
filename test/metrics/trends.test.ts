import { beforeAll, describe, expect, test } from "@jest/globals";
import { dailyUsers } from "../support/daily-users.js";
import { range } from "../support/range.js";
import { action, DAY, history, HOUR, MONDAY, play, WEEK } from "../support/rows.js";
import { useService } from "../support/service.js";

const dateOf = (day) => new Date(MONDAY + day * DAY).toISOString().slice(0, 10);

describe("a log that lacks day 9, and ends a few hours into day 17", () => {
  const service = useService();

  beforeAll(async () => {
    const days = range(17).filter((day) => day !== 9);
    await service.addEvents([...dailyUsers(24, days), ...dailyUsers(3, [17])]);
    const assignments = range(24).map((n) => ({
      experiment: "trial",
      userId: `daily${n}`,
      variant: n % 2 === 0 ? "control" : "other",
      assignedAt: new Date(MONDAY + (n < 8 ? 0 : 2 * DAY + 12 * HOUR)),
    }));
    await service.data(
      "mutation ($assignments: [AssignmentInput!]!) { recordAssignments(assignments: $assignments) { __typename } }",
      { assignments },
    );
  });

  test("by default a daily trend has the 84 days that end with the last covered one", async () => {
    const { trend } = await service.data("{ trend(metric: {metric: ACTIVE}, grain: DAY) { start } }");
    expect(trend.map(({ start }) => start)).toEqual(range(-67, 17).map(dateOf));
  });

  test("a day that the log does not cover has its counts, and is not complete", async () => {
    const { trend } = await service.data(`{
      trend(metric: {metric: ACTIVE}, grain: DAY, from: "${dateOf(-1)}", to: "${dateOf(18)}") {
        start week complete users activeUsers mean } }`);
    const point = (day, monday, complete, users, activeUsers, mean) => {
      return { start: dateOf(day), week: dateOf(monday), complete, users, activeUsers, mean };
    };
    expect([-1, 0, 8, 9, 10, 16, 17, 18].map((day) => trend[day + 1])).toEqual([
      point(-1, -7, false, 0, 0, null),
      point(0, 0, true, 24, 24, 1),
      point(8, 7, true, 24, 24, 1),
      point(9, 7, false, 24, 0, 0),
      point(10, 7, true, 24, 24, 1),
      point(16, 14, true, 24, 24, 1),
      point(17, 14, false, 24, 3, 3 / 24),
      point(18, 14, false, 24, 0, 0),
    ]);
  });

  // Eight users are assigned as day 0 begins, and sixteen at noon on day 2. Each listens once in any 24 covered hours.
  test.each([
    [0, 6, 24, 6],
    [0, 7, 8, 7],
    [0, 9, 8, 9],
    [0, 10, 0, null],
    [8, 10, 16, 2],
    [10, 14, 24, 4],
    [10, 17, 8, 7],
    [10, 18, 0, null],
  ])(
    "the window of days %i to %i is covered for %i users, and the rest are left out",
    async (from, to, users, mean) => {
      const window = `window: {fromDay: ${from}, toDay: ${to}}`;
      const { experiment } =
        await service.data(`{ experiment(name: "trial") { readout(cuped: false, metrics: [
      {metric: LISTENS, ${window}}, {metric: ACTIVE, ${window}}, {metric: SKIP_RATE, ${window}}]) {
        metrics { usersLeftOut variants { users mean } } } } }`);
      const metric = (mean) => ({
        usersLeftOut: 24 - users,
        variants: Array(2).fill({ users: users / 2, mean }),
      });
      expect(experiment.readout.metrics).toEqual([mean, mean && 1, mean && 0].map(metric));
    },
  );
});

describe("a split by goal", () => {
  const service = useService();
  const SPLIT = `{ trends(metric: {metric: LISTENS}, by: {field: GOAL}, from: "${dateOf(0)}", to: "${dateOf(21)}") {
    label points { users mean } } }`;

  /** A week of four listens, or of three skips and a save. */
  const week = (user, goal, number) => {
    const start = MONDAY + number * WEEK;
    if (goal === "B") return history(user, "t", "LLLL", { start });
    return [...history(user, "t", "SSS", { start }), action("save", user, "t", start)];
  };

  test("needs a model, and then goes by the commonest goal of earlier weeks, the latest in a tie", async () => {
    const goals = { ann: "BBBB", bob: "FFFF", cy: "BFFB" };
    await service.addEvents(
      Object.entries(goals).flatMap(([user, own]) =>
        [...own].flatMap((goal, number) => week(user, goal, number)),
      ),
    );
    expect((await service.error(SPLIT)).message).toContain("fit");

    await service.data("mutation { fitGoalClusters(k: 2) { version } }");
    const part = (label, users, means) => ({
      label,
      points: users.map((users, n) => ({ users, mean: means[n] })),
    });
    expect((await service.data(SPLIT)).trends).toEqual([
      part("BACKGROUND", [0, 2, 1, 1], [null, 2, 4, 4]),
      part("FIND_FOR_LATER", [0, 1, 2, 2], [null, 0, 0, 2]),
      part("no earlier week", [3, 0, 0, 0], [expect.closeTo(8 / 3, 10), null, null, null]),
    ]);
  });
});

describe("limits", () => {
  const service = useService();
  const split = (field, name, more = "") =>
    `{ trends(metric: {metric: MINUTES}, by: {field: ${field}, name: "${name}"}, ${more}) { label } }`;
  const days = (count) => `grain: DAY, from: "${dateOf(0)}", to: "${dateOf(count - 1)}"`;

  beforeAll(async () => {
    const fields = (n) => ({ many: `${n}`, enough: `${n % 250}` });
    await service.addEvents(range(251).map((n) => play(`u${n}`, "t", MONDAY, { properties: fields(n) })));
    await service.addUsers(range(251).map((n) => ({ id: `u${n}`, attributes: fields(n) })));
  });

  test.each(["USER_ATTRIBUTE", "EVENT_PROPERTY"])(
    "a split by %s has at most 250 parts and 25,000 points",
    async (field) => {
      expect((await service.data(split(field, "enough", days(100)))).trends).toHaveLength(250);
      const ofTwo = await service.data(split(field, "many", `users: {ids: ["u7", "u250"]}`));
      expect(ofTwo.trends).toEqual([{ label: "250" }, { label: "7" }]);
      expect(await service.error(split(field, "many"))).toEqual({
        code: "LIMIT_EXCEEDED",
        message: expect.stringContaining('"many" gives over 250 parts'),
      });
      expect(await service.error(split(field, "enough", days(101)))).toEqual({
        code: "LIMIT_EXCEEDED",
        message: expect.stringContaining('"enough" gives over 247 parts'),
      });
    },
  );

  test("a split by a property has only the values that the metric itself lets pass", async () => {
    const metric = `{define: {measure: {events: {properties: [{name: "many", in: ["3", "4", "none"]}]}}}}`;
    const { trends } = await service.data(
      `{ trends(metric: ${metric}, by: {field: EVENT_PROPERTY, name: "many"}) { label } }`,
    );
    expect(trends).toEqual([{ label: "3" }, { label: "4" }]);
  });

  test.each([
    ["DAY", 1],
    ["WEEK", 7],
  ])("a trend by %s has at most 1,100 periods", async (grain, length) => {
    const trend = (periods) =>
      `{ trend(metric: {metric: MINUTES}, grain: ${grain}, from: "${dateOf((1 - periods) * length)}") { start } }`;
    expect((await service.data(trend(1100))).trend).toHaveLength(1100);
    expect(await service.error(trend(1101))).toEqual({
      code: "BAD_USER_INPUT",
      message: expect.stringMatching(/^from .* at most 1100 /),
    });
  });
});

describe("a store with no events", () => {
  const service = useService();
  const METRICS = [
    "{metric: LISTENS}",
    "{metric: SKIP_RATE}",
    "{metric: NEW_ARTISTS}",
    '{define: {measure: {tally: GENRES, events: {names: ["save"], place: FOLLOWING, tracks: {ids: ["t"]}}}}}',
  ];

  beforeAll(() => service.addUsers([{ id: "ann", age: 30 }]));

  test.each(METRICS)(
    "has no periods of %s by default, and nobody in those that are asked for",
    async (metric) => {
      const span = `metric: ${metric}, from: "${dateOf(0)}", to: "${dateOf(0)}"`;
      const nobody = [{ complete: false, users: 0, activeUsers: 0, mean: null, interval: null }];
      const point = "{ complete users activeUsers mean interval { lower } }";
      expect(
        await service.data(`{
        weeks: trend(metric: ${metric}) { start }
        days: trend(metric: ${metric}, grain: DAY) { start }
        parts: trends(metric: ${metric}, by: {field: AGE_BAND}) { label }
        week: trend(${span}) ${point}
        day: trend(${span}, grain: DAY) ${point}
        partsOfWeek: trends(${span}, by: {field: AGE_BAND}) { label }
        user(id: "ann") { weeks: trend(metric: ${metric}) { week } week: trend(${span}) { complete value zScore } } }`),
      ).toEqual({
        weeks: [],
        days: [],
        parts: [],
        week: nobody,
        day: nobody,
        partsOfWeek: [],
        user: {
          weeks: [],
          week: [{ complete: false, value: metric.includes("RATE") ? null : 0, zScore: null }],
        },
      });
    },
  );
});

describe("two listens of one track at one instant", () => {
  const stores = [useService(), useService()];
  const ofApp = (name) =>
    `{define: {measure: {events: {firstListen: TRACK, properties: [{name: "app", in: ["${name}"]}]}}}}`;

  test.each([
    ["contexts", (name) => ({ context: name }), (name) => `{metric: NEW_TRACKS, surface: "${name}"}`],
    ["durations", (name) => ({ msPlayed: name === "a" ? 60_000 : 90_000, properties: { app: name } }), ofApp],
    ["properties", (name) => ({ id: name, properties: { app: name } }), ofApp],
  ])(
    "in different %s are one first listen, and the same one in any order of arrival",
    async (user, more, metric) => {
      const answers = [];
      for (const [index, service] of stores.entries()) {
        for (const name of index === 0 ? ["a", "b"] : ["b", "a"])
          await service.addEvents([play(user, "t", MONDAY, more(name))]);
        const first = (name) => `${name}: trend(metric: ${metric(name)}, from: "${dateOf(0)}") { value }`;
        const { user: found } = await service.data(`{ user(id: "${user}") { ${first("a")} ${first("b")} } }`);
        answers.push([found.a[0].value, found.b[0].value]);
      }
      expect(answers[0].toSorted()).toEqual([0, 1]);
      expect(answers[1]).toEqual(answers[0]);
    },
  );
});
