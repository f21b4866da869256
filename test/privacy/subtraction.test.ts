import { beforeAll, describe, expect, test } from "@jest/globals";
import { Random } from "../../src/runtime/random.js";
import { saveAssignments } from "../../src/store/experiments/save-assignments.js";
import { askerWith, codeOf } from "../support/public-key.js";
import { range } from "../support/range.js";
import { action, DAY, history, MONDAY, play, WEEK } from "../support/rows.js";
import { useService } from "../support/service.js";

const COUNTRIES = ["SE", "NL", "FR", "IS"];
const TRACKS = Array.from({ length: 12 }, (_, n) => ({
  id: `t${n}`,
  genre: `g${n % 2}`,
  artist: `a${n % 4}`,
  album: `b${n % 6}`,
}));

/** User n skips only play n + 1 of a track, so a curve's skips spell out whose histories are in it. */
async function fill(service, random, size) {
  const users = Array.from({ length: size }, (_, n) => ({
    id: `u${n}`,
    age: [18, 25, 40, 71, null][random.weighted([6, 1, 8, 0.2, 0.4])],
    attributes: { country: COUNTRIES[random.weighted([10, 5, 1, 0.2])], email: `u${n}@example.com` },
  }));
  await service.addUsers(users);
  await service.addTracks(TRACKS);
  await service.addEvents(
    users.flatMap(({ id }, n) => [
      ...TRACKS.filter((_, rank) => random.chance(0.8 / (1 + rank * rank * 0.4))).flatMap((track) =>
        history(id, track.id, random.chance(0.7) ? `${"L".repeat(n)}S${"L".repeat(size - n - 1)}` : "L"),
      ),
      ...[1, 2, 3, 7]
        .filter((week) => random.chance(0.6 / week))
        .map((week) => play(id, `w${week}`, MONDAY + week * WEEK)),
    ]),
  );
  await assignTwice(service, random, users);
}

/** The second experiment is the first again, but for a few users. */
async function assignTwice(service, random, users) {
  const entered = users
    .filter(() => random.chance(0.95))
    .map(({ id }) => ({ userId: id, variant: random.pick(["control", "b"]), assignedAt: MONDAY }));
  const assignments = [
    ...entered.map((one) => ({ ...one, experiment: "first" })),
    ...entered.slice(2).map((one) => ({ ...one, experiment: "again" })),
  ];
  await service.store.write((writer) => saveAssignments(writer, assignments));
}

const some = (random, values) => values.filter(() => random.chance(0.7));

const USER_CONDITIONS = [
  (random) => ({ minAge: random.pick([22, 28]) }),
  (random) => ({ maxAge: random.pick([21, 27]) }),
  (random) => ({ attributes: [{ name: "country", in: some(random, COUNTRIES) }] }),
  (random) => ({ attributes: [{ name: "country", notIn: [random.pick(COUNTRIES)] }] }),
  (random) => ({ experiment: random.pick(["first", "again"]), variant: random.pick(["control", "b", null]) }),
];
const TRACK_CONDITIONS = [
  ["ids", "id"],
  ["genres", "genre"],
  ["artists", "artist"],
  ["albums", "album"],
].map(([name, field]) => (random) => ({
  [name]: some(random, [...new Set(TRACKS.map((track) => track[field]))]),
}));

const filterOf = (random, conditions) =>
  Object.assign({}, ...conditions.filter(() => random.chance(0.35)).map((condition) => condition(random)));

/** The data, or null where the whole answer is hidden. */
async function unlessHidden(answer) {
  const { data, errors } = await answer;
  expect([undefined, "COHORT_TOO_SMALL"]).toContain(codeOf({ errors }));
  return errors ? null : data;
}

describe.each([
  [1, 45],
  [2, 90],
  [3, 130],
])("on random store %i, of %i users", (seed, size) => {
  const service = useService({ limits: { rate: 100_000 } });
  const ask: any = {};
  beforeAll(async () => {
    await fill(service, new Random(seed), size);
    ask.aggregates = await askerWith(service, "aggregates", ["country"]);
    ask.analyst = await askerWith(service, "analyst");
  }, 60_000);

  const RANGE = `range: {first: 1, last: ${size}}`;
  const SKIPS = "points { trials listens }";
  const historiesIn = ({ points }) => points.map(({ trials, listens }) => trials - listens);

  /** For random questions, each user's histories in the answer. A grouping also gives what its groups add up to. */
  async function curves(role, side, conditions, groupings) {
    const random = new Random(seed, 1);
    const found = [];
    for (let round = 0; round < 40; round++) {
      const variables = { filter: round === 0 ? {} : filterOf(random, conditions) };
      const head = `query ($filter: ${side === "users" ? "UserFilter" : "TrackFilter"})`;
      const one = await unlessHidden(
        ask[role](`${head} { exposureCurve(${side}: $filter, ${RANGE}) { ${SKIPS} } }`, variables),
      );
      const many = await unlessHidden(
        ask[role](
          `${head} { exposureCurves(${side}: $filter, ${RANGE}, by: ${random.pick(groupings)}) { curve { ${SKIPS} } } }`,
          variables,
        ),
      );
      const groups = (many?.exposureCurves ?? [])
        .map(({ curve }) => historiesIn(curve))
        .filter(({ length }) => length > 0);
      const sum = Array.from({ length: size }, (_, user) =>
        groups.reduce((total, group) => total + group[user], 0),
      );
      found.push(...groups, sum, ...(one ? [historiesIn(one.exposureCurve)] : []));
    }
    return [...new Map(found.map((answer) => [answer.join(), answer])).values()];
  }

  /** How many users are left where one answer is taken from another that holds it, or from nothing. */
  function leftovers(answers) {
    const pairs = answers.flatMap((whole) => [
      whole,
      ...answers.map((part) => whole.map((count, user) => count - part[user])),
    ]);
    return pairs
      .filter((left) => left.every((count) => count >= 0))
      .map((left) => left.filter(Boolean).length)
      .filter(Boolean);
  }

  const BY_USER = ["{field: AGE_BAND}", '{field: USER_ATTRIBUTE, name: "country"}'];
  const BY_TRACK = ["TRACK", "ALBUM", "ARTIST", "GENRE"].map((field) => `{field: ${field}}`);

  test.each([
    ["users", USER_CONDITIONS, BY_USER],
    ["tracks", TRACK_CONDITIONS, BY_TRACK],
  ])(
    "no pair of curves of selected %s isolates under ten users, as an analyst's do",
    async (side, conditions, groupings) => {
      const shown = leftovers(await curves("aggregates", side, conditions, groupings));
      expect(shown.length).toBeGreaterThan(2);
      expect(Math.min(...shown)).toBeGreaterThanOrEqual(10);
      expect(Math.min(...leftovers(await curves("analyst", side, conditions, groupings)))).toBeLessThan(10);
    },
    60_000,
  );

  /** For random filters, the fall in each headcount when one condition is added. */
  async function falls(role) {
    const random = new Random(seed, 2);
    const headcounts = async (users) => {
      const variables = { users };
      const weeks = await unlessHidden(
        ask[role](
          `query ($users: UserFilter) { trend(metric: {metric: LISTENS}, from: "2025-01-06", to: "2025-03-03", users: $users) { users activeUsers } }`,
          variables,
        ),
      );
      const trial = await unlessHidden(
        ask[role](
          `query ($users: UserFilter) { experiment(name: "again") { readout(users: $users, metrics: [{metric: LISTENS}]) { metrics { variants { users } } } } }`,
          variables,
        ),
      );
      return [
        ...weeks.trend.flatMap(({ users, activeUsers }) => [users, activeUsers]),
        ...(trial?.experiment.readout.metrics[0].variants.map(({ users }) => users) ?? []),
      ];
    };
    const found = [];
    for (let round = 0; round < 40; round++) {
      const wide = filterOf(random, USER_CONDITIONS);
      const [whole, part] = [
        await headcounts(wide),
        await headcounts({ ...random.pick(USER_CONDITIONS)(random), ...wide }),
      ];
      found.push(
        ...part.flatMap((count, at) =>
          count === null || whole[at] === null ? [] : [count, whole[at] - count],
        ),
      );
    }
    return found.filter(Boolean);
  }

  test("nor does a pair of trends or of readouts", async () => {
    const shown = await falls("aggregates");
    expect(shown.length).toBeGreaterThan(2);
    expect(Math.min(...shown)).toBeGreaterThanOrEqual(10);
    expect(Math.min(...(await falls("analyst")))).toBeLessThan(10);
  }, 60_000);
});

/** In each of four weeks a user plays once at most, and may buy once on that day. So a sum is a number of users. */
async function fillShop(service, random, size) {
  const users = range(size).map((n) => ({
    id: `u${n}`,
    age: [18, 25, 40, null][random.weighted([6, 1, 8, 0.1])],
    attributes: random.chance(0.01) ? {} : { country: COUNTRIES[random.weighted([10, 5, 1, 0.2])] },
  }));
  await service.addUsers(users);
  const visit = (id, week) => {
    // The last week has a very quiet Sunday.
    const time = MONDAY + week * WEEK + DAY * random.weighted([3, 3, 2, 2, 2, 1, week === 3 ? 0.05 : 1]);
    const buys = random.chance([0.6, 0.3, 0.03, 0.5][week]);
    return [play(id, "t", time), ...(buys ? [action("purchase", id, "t", time)] : [])];
  };
  await service.addEvents(
    users.flatMap(({ id }) => range(4).flatMap((week) => (random.chance(0.8) ? visit(id, week) : []))),
  );
  await assignTwice(service, random, users);
  await service.data(
    'mutation { defineMetric(name: "purchases", definition: {measure: {events: {names: ["purchase"]}}}) { name } }',
  );
}

describe.each([
  [4, 900],
  [5, 2000],
])("on random shop %i, of %i users", (seed, size) => {
  const service = useService({ limits: { rate: 100_000 } });
  const ask: any = {};
  beforeAll(async () => {
    await fillShop(service, new Random(seed), size);
    ask.aggregates = await askerWith(service, "aggregates", ["country"], ["purchases"]);
    ask.analyst = await askerWith(service, "analyst");
  }, 60_000);

  /** Each period's sum, or null where it is hidden. */
  const sumsOf = (points) => points.map(({ users, mean }) => users && Math.round(users * mean));
  const total = (sums) => sums.reduce((sum, one) => sum + one, 0);
  const less = (whole, parts) =>
    whole.flatMap((sum, at) => (sum === null ? [] : sum - total(parts.map((part) => part[at]))));

  /** For random filters, the users in each figure and in what is left of it when the figures within it are taken away. */
  async function leftovers(role, name) {
    const random = new Random(seed, 3);
    const found = { figures: [], byFilter: [], byParts: [], byDays: [] };
    for (let round = 0; round < 8; round++) {
      const users = round === 0 ? {} : filterOf(random, USER_CONDITIONS);
      const narrower = { ...random.pick(USER_CONDITIONS)(random), ...users };
      const by = random.pick(["{field: AGE_BAND}", '{field: USER_ATTRIBUTE, name: "country"}']);
      const sums: any = {};
      for (const grain of ["WEEK", "DAY"]) {
        const answer = async (field, args, fields, users) =>
          (
            await unlessHidden(
              ask[role](
                `query ($users: UserFilter) { ${field}(metric: {name: "${name}"}, grain: ${grain},
                  from: "2025-01-06", to: "2025-02-02", users: $users ${args}) { ${fields} } }`,
                { users },
              ),
            )
          )?.[field] ?? [];
        const whole = sumsOf(await answer("trend", "", "users mean", users));
        const part = sumsOf(await answer("trend", "", "users mean", narrower));
        const parts = (await answer("trends", `by: ${by}`, "points { users mean }", users)).map(
          ({ points }) => sumsOf(points),
        );
        found.figures.push(...whole, ...part, ...parts.flat());
        found.byFilter.push(...less(whole, [part]));
        found.byParts.push(...less(whole, parts));
        sums[grain] = whole;
      }
      const weekdays = range(7).map((day) => range(4).map((week) => sums.DAY[7 * week + day]));
      found.byDays.push(...less(sums.WEEK, weekdays));
      // Unless a week's days all add up, any one of them is left when the others are taken away.
      found.byDays.push(...sums.DAY);
    }
    return Object.values(found).map((counts) => counts.filter(Boolean));
  }

  test.each(["LISTENS", "purchases"])(
    "no filter, split or day of a trend of %s leaves under ten users, as an analyst's do",
    async (name) => {
      for (const counts of await leftovers("aggregates", name)) {
        expect(counts.length).toBeGreaterThan(10);
        expect(Math.min(...counts)).toBeGreaterThanOrEqual(10);
      }
      for (const counts of await leftovers("analyst", name)) expect(Math.min(...counts)).toBeLessThan(10);
    },
    120_000,
  );
});
