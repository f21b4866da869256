import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { trialsOf } from "../experiments/trials.js";
import { askerWith } from "../support/public-key.js";
import { range } from "../support/range.js";
import { DAY, MONDAY, play } from "../support/rows.js";
import { Service } from "../support/service.js";

// Each test has a store of its own, since one of them rewrites the users' past and makes a key.
const service = new Service();
beforeEach(() => service.start());
afterEach(() => {
  service.headers = undefined;
  return service.stop();
});
const { assign, readout } = trialsOf(service);

const IDS = range(40).flatMap((n) => [`control${n}`, `b${n}`]);
const FREE = `users: { attributes: [{ name: "plan", in: ["free"] }] }`;
const FIGURES = "users metrics { variants { users mean } }";
const BY_PLAN = `breakdown(by: { field: USER_ATTRIBUTE, name: "plan" })`;

// Each variant has 40 users, of whom the odd ones spend 10, and the variant changes nobody's spending. User n enters
// on day n, free and aged 21. A day later the spenders of "b" upgrade and turn 22. "control0" upgraded on entering.
beforeEach(async () => {
  const entry = (n) => MONDAY + n * DAY;
  const outcomes = (n) => ({ spend: 10 * (n % 2) });
  await assign("untimed", 40, (n) => ({ outcomes: outcomes(n) }));
  await assign("timed", 40, (n) => ({ assignedAt: entry(n), outcomes: outcomes(n) }));
  const upgrade = (id, since) => ({ id, since, age: 22, attributes: { plan: "paid" } });
  await service.addUsers([
    ...IDS.map((id) => ({ id, since: MONDAY - DAY, age: 21, attributes: { plan: "free" } })),
    ...range(20).map((half) => upgrade(`b${2 * half + 1}`, entry(2 * half + 2))),
    upgrade("control0", entry(0)),
  ]);
});

const figures = (...variants) => ({
  users: variants[0].users + variants[1].users,
  metrics: [{ variants }],
});
const AT_ASSIGNMENT = figures(
  { users: 39, mean: expect.closeTo(200 / 39) },
  { users: 40, mean: expect.closeTo(5) },
);

test.each([FREE, "users: { maxAge: 21 }"])("%s keeps those whom the variant changed", async (filter) => {
  expect(await readout("timed", FIGURES, filter)).toEqual(AT_ASSIGNMENT);
});

test("segments are of what users were at their own assignment", async () => {
  const { breakdown, ages } = await readout(
    "timed",
    `${BY_PLAN} { label ${FIGURES} } ages: breakdown(by: { field: AGE_BAND }) { label users }`,
  );
  expect(breakdown).toMatchObject([
    { label: "free", ...AT_ASSIGNMENT },
    { label: "paid", users: 1 },
  ]);
  expect(ages).toEqual([
    { label: "to 21", users: 79 },
    { label: "22 to 27", users: 1 },
  ]);
});

test("without times of assignment, users are taken as they first were", async () => {
  expect(await readout("untimed", "users", FREE)).toEqual({ users: 80 });
});

test("the list of users goes by the latest values", async () => {
  const { users } = await service.data(`{ users(filter: { maxAge: 21 }) { totalCount } }`);
  expect(users.totalCount).toBe(59);
});

test("an aggregates key learns nothing of the past, which would single out one user of a block", async () => {
  await service.addUsers([
    { id: "control2", since: MONDAY, age: 30, attributes: { plan: "paid" } },
    { id: "control2", since: MONDAY + 30 * DAY, age: 21, attributes: { plan: "free" } },
  ]);
  const plays = IDS.flatMap((id) => range(6).map((week) => play(id, "t", MONDAY + 7 * week * DAY)));
  await service.addEvents(plays);
  const ask = await askerWith(service, "aggregates", ["plan"]);
  const QUESTIONS = `{
    experiment(name: "timed") {
      free: readout(${FREE}) { users }
      young: readout(users: { maxAge: 21 }) { users }
      readout { ${BY_PLAN} { label users } ages: breakdown(by: { field: AGE_BAND }) { label users } }
    }
    trend(metric: { metric: LISTENS }, ${FREE}) { week users mean hidden }
  }`;
  // An analyst's reading of the past must not reach the key through what the server keeps in memory.
  await service.data(QUESTIONS);
  const withHistory = await ask(QUESTIONS);
  expect(withHistory.errors).toBeUndefined();

  const { users } = await service.data("{ users(first: 100) { nodes { id age attributes } } }");
  expect(await service.addUsers(users.nodes)).toMatchObject({ stored: 80 });
  expect(await ask(QUESTIONS)).toEqual(withHistory);
});
