import { beforeAll, describe, expect, test } from "@jest/globals";
import { Random } from "../../src/runtime/random.js";
import { saveAssignments } from "../../src/store/experiments/save-assignments.js";
import { askerWith, codeOf } from "../support/public-key.js";
import { range } from "../support/range.js";
import { DAY, history, HOUR, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";

const assign = (service, experiment, users, variantOf) => {
  const rows = users.map(({ id }, n) => ({
    experiment,
    userId: id,
    variant: variantOf(n),
    assignedAt: MONDAY,
  }));
  return service.store.write((writer) => saveAssignments(writer, rows));
};

describe("where 30 young entrants answered a survey, and one of the 40 old ones", () => {
  const service = useService();
  let ask;

  beforeAll(async () => {
    const users = range(80).map((n) => ({ id: `u${n}`, age: n < 40 ? 18 : 30 }));
    await service.addUsers(users);
    await service.addEvents([
      // Each day has a track of its own, so a user's most loved has one listen: but for 12 users, two.
      ...users.flatMap(({ id }) =>
        range(14).map((day) => play(id, `t${day}`, MONDAY + day * DAY + 12 * HOUR)),
      ),
      ...range(12).map((n) => play(`u${n}`, "t0", MONDAY)),
      ...history("u79", "t0", "LLLLLL"),
    ]);
    await assign(service, "e", users, (n) => (n % 2 ? "b" : "control"));
    const responses = [...range(30), 79].map((n) => ({
      userId: `u${n}`,
      week: "2025-01-06",
      score: n < 30 ? 4 : 1.25,
    }));
    await service.data(
      "mutation ($responses: [SurveyInput!]!) { recordSurveys(responses: $responses) { stored } }",
      { responses },
    );
    ask = await askerWith(service, "aggregates");
  });

  test("no filter or segment of the readout gives the young ones' mean, to be taken from everyone's", async () => {
    const metrics = "metrics: [{metric: SURVEYED_SATISFACTION}, {metric: LISTENS}]";
    const shown = "metrics { hidden usersLeftOut variants { users } }";
    const { all, young } = (
      await ask(`{ experiment(name: "e") {
        all: readout(${metrics}) { ${shown} breakdown(by: {field: AGE_BAND}) { ${shown} } }
        young: readout(${metrics}, users: {maxAge: 21}) { ${shown} } } }`)
    ).data.experiment;
    expect(all.metrics[0]).toEqual({
      hidden: false,
      usersLeftOut: 49,
      variants: [{ users: 15 }, { users: 16 }],
    });
    const cohort = {
      metrics: [
        { hidden: true, usersLeftOut: null, variants: [] },
        { hidden: false, usersLeftOut: 0, variants: [{ users: 20 }, { users: 20 }] },
      ],
    };
    expect([young, ...all.breakdown]).toEqual([cohort, cohort, cohort]);
  });

  test("the old one's level of love is hidden with the smallest other", async () => {
    const { data } = await ask(
      "{ satisfactionByLove { byMax { levels { from satisfaction { hidden responses } } } } }",
    );
    expect(data.satisfactionByLove.byMax.levels).toEqual([
      { from: 1, satisfaction: { hidden: false, responses: 18 } },
      { from: 2, satisfaction: { hidden: true, responses: null } },
      { from: 6, satisfaction: { hidden: true, responses: null } },
    ]);
  });
});

describe("among 3,000 users in many blocks", () => {
  const service = useService();
  let ask;

  beforeAll(async () => {
    const random = new Random(1);
    const users = range(3000).map((n) => ({
      id: `u${n}`,
      age: random.pick([18, 25, 40]),
      attributes: { country: `c${random.below(5)}` },
    }));
    await service.addUsers(users);
    await service.addEvents(users.map(({ id }) => play(id, "t", MONDAY + HOUR)));
    await assign(service, "holdout", users, () => (random.chance(0.1) ? "control" : "b"));
    await service.data(`mutation { defineExperiment(input: {name: "holdout",
      weights: [{variant: "control", weight: 1}, {variant: "b", weight: 9}]}) { name } }`);
    await assign(service, "stray", users, (n) => (n === 0 ? "qa" : random.pick(["control", "b"])));
    ask = await askerWith(service, "aggregates", ["country"]);
  });

  const readout = async (name, fields) =>
    (await ask(`{ experiment(name: "${name}") { readout(metrics: [{metric: LISTENS}]) { ${fields} } } }`))
      .data.experiment.readout;

  test("a healthy unequal split raises no alarm, though only blocks rich in the small variant are shown", async () => {
    const { users, hidden, sampleRatio, breakdown } = await readout(
      "holdout",
      "users hidden sampleRatio { mismatch variants { users } } breakdown(by: {field: AGE_BAND}) { valid }",
    );
    expect([users < 2500, hidden, sampleRatio.mismatch]).toEqual([true, true, false]);
    expect(sampleRatio.variants[0].users + sampleRatio.variants[1].users).toBe(3000);
    expect(breakdown).toEqual(Array(3).fill({ valid: true }));
  });

  test("one user in a stray variant hides only that variant", async () => {
    expect(
      (await readout("stray", "metrics { hidden variants { variant } comparisons { variant } }")).metrics,
    ).toEqual([
      { hidden: true, variants: [{ variant: "control" }, { variant: "b" }], comparisons: [{ variant: "b" }] },
    ]);
  });
});

describe("where an experiment's filter leaves out two bots of 100 users, and a third is flagged later", () => {
  const service = useService();
  let ask;

  beforeAll(async () => {
    const users = range(100).map((n) => ({
      id: `u${n}`,
      since: MONDAY - DAY,
      attributes: { bot: String(n < 2) },
    }));
    await service.addUsers([...users, { id: "u99", since: MONDAY + DAY, attributes: { bot: "true" } }]);
    await service.addEvents(users.flatMap(({ id }, n) => history(id, "t", "L".repeat(n < 2 ? 20 : 1))));
    await assign(service, "e", users, (n) => (n % 2 ? "b" : "control"));
    await service.data(`mutation { defineExperiment(input: {name: "e",
      users: {attributes: [{name: "bot", notIn: ["true"]}]}}) { name } }`);
    ask = await askerWith(service, "aggregates");
  });

  const readout = async (fields) =>
    (await ask(`{ experiment(name: "e") { readout(metrics: [{metric: LISTENS}]) { ${fields} } } }`)).data
      .experiment.readout;

  test("the bots are hidden among ten, whether the readout or a filter is taken from everyone", async () => {
    const week = 'metric: {metric: LISTENS}, from: "2025-01-06", to: "2025-01-06"';
    const { data } = await ask(
      `{ all: trend(${week}) { users } entered: trend(${week}, users: {experiment: "e"}) { users mean } }`,
    );
    expect(data).toEqual({ all: [{ users: 100 }], entered: [{ users: 90, mean: 1 }] });
    expect(await readout("hidden users")).toEqual({ hidden: true, users: 90 });
  });

  test("the filter goes by what users were at assignment, as for an analyst", async () => {
    expect(await readout("sampleRatio { variants { users } }")).toEqual({
      sampleRatio: { variants: [{ users: 49 }, { users: 49 }] },
    });
  });

  test.each([
    "users { minAge }",
    "readout { usersFilteredOut }",
    "hypothesis",
    "definitions { hypothesis }",
    "readout { heterogeneity(by: {field: AGE_BAND}) { partsLeftOut } }",
    "secondary { formula }",
    "primary { definition }",
  ])("%s is refused", async (field) => {
    expect(codeOf(await ask(`{ experiment(name: "e") { ${field} } }`))).toBe("FORBIDDEN");
  });
});
