import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { decisionRates } from "../../bench/decision-rates.js";
import { errorRates } from "../../bench/error-rates.js";
import { liftCoverage } from "../../bench/lift-coverage.js";
import { simulateListeners } from "../../seeds/listeners.js";
import { simulateWeekly, SURFACE } from "../../seeds/weekly.js";
import { usersNeeded } from "../../src/metrics/experiments/power.js";
import { saveSurveys } from "../../src/store/events/surveys.js";
import { saveAssignments } from "../../src/store/experiments/save-assignments.js";
import { reprise, useFolders } from "../support/command.js";
import { MONDAY, WEEK } from "../support/rows.js";
import { Service, useService } from "../support/service.js";
import { DEFINE } from "./trials.js";

const newFolder = useFolders();

describe("a decision", () => {
  const service = useService();

  /**
   * 500 users a variant, whose outcomes are the variant's means, give or take 1: a standard error of 0.063,
   * and a sequential interval of 0.21 each way.
   */
  async function decide(name, variants, definition = {}, assignedAt = MONDAY) {
    const rows = Object.entries({ control: [10, 10], ...variants }).flatMap(([variant, [gain, safety]]) =>
      Array.from({ length: 500 }, (_, n) => {
        const noise = n % 2 ? 1 : -1;
        return {
          experiment: name,
          userId: `${variant}${n}`,
          variant,
          assignedAt,
          outcomes: [
            ["gain", gain + noise],
            ["safety", safety + noise],
          ],
        };
      }),
    );
    await service.store.write((writer) => saveAssignments(writer, rows));
    const guardrails = [{ metric: { outcome: "safety" }, margin: 0.5 }];
    await service.data(DEFINE, {
      input: { name, primary: { metric: { outcome: "gain" } }, guardrails, ...definition },
    });
    const { experiment } = await service.data(
      `{ experiment(name: "${name}") { readout(metrics: [], users: {ids: []}) { decision { action variant reason } } } }`,
    );
    return experiment.readout.decision;
  }

  test.each([
    ["wins safely", [11, 10], "SHIP", '"b" raises gain by 10%, and every guardrail holds. It can ship.'],
    ["loses", [9, 10], "DONT_SHIP", '"b" lowers gain by 10%. Keep the control.'],
    [
      "breaches a guardrail",
      [11, 9],
      "DONT_SHIP",
      '"b" breaches the guardrail on safety (-1.2 to -0.79, against a margin of 0.5). Keep the control.',
    ],
    [
      "may breach a guardrail",
      [11, 9.6],
      "KEEP_RUNNING",
      '"b" raises gain by 10%, but harm is not ruled out on safety (-0.61 to -0.19, against a margin of 0.5). Keep the experiment running.',
    ],
    [
      "shows nothing",
      [10.05, 10],
      "KEEP_RUNNING",
      '"b" shows no clear effect on gain (-1.6% to +2.6%). Keep the experiment running.',
    ],
  ])("on a variant that %s ignores the readout's own filter", async (name, b, action, reason) => {
    expect(await decide(name, { b })).toEqual({ action, variant: action === "SHIP" ? "b" : null, reason });
  });

  test("ships the best of the variants that earn it", async () => {
    expect(await decide("many", { b: [11, 10], c: [13, 8], d: [12, 10] })).toMatchObject({
      action: "SHIP",
      variant: "d",
    });
  });

  test("follows the direction of its metrics, and a relative margin", async () => {
    const definition = {
      primary: { metric: { outcome: "gain" }, better: "LOWER" },
      guardrails: [{ metric: { outcome: "safety" }, better: "LOWER", margin: 0.2, relative: true }],
    };
    expect(await decide("lower", { b: [9, 11] }, definition)).toMatchObject({ action: "SHIP" });
    expect(await decide("lower still", { b: [9, 13] }, definition)).toMatchObject({ action: "DONT_SHIP" });
  });

  test("uses the t test only once a fixed horizon is over, and does not ship what stayed unclear", async () => {
    const b = [10.15, 10];
    expect(await decide("running", { b }, { fixedHorizon: true })).toMatchObject({ action: "KEEP_RUNNING" });
    expect(await decide("over", { b }, { fixedHorizon: true }, null)).toMatchObject({ action: "SHIP" });
    expect(await decide("peeked", { b }, {}, null)).toMatchObject({
      action: "DONT_SHIP",
      reason: expect.stringContaining("import more users' outcomes"),
    });
  });

  test("tests the primary metric at the full 5%, whatever else is asked for", async () => {
    await decide("asked more", { b: [10.15, 10] }, { fixedHorizon: true }, null);
    const { experiment } = await service.data(`{ experiment(name: "asked more") {
      readout(metrics: [{outcome: "safety"}, {outcome: "safety"}, {outcome: "gain"}]) { metrics { comparisons { pValue adjustedPValue verdict } } } } }`);
    const [{ pValue, adjustedPValue, verdict }] = experiment.readout.metrics[2].comparisons;
    expect([adjustedPValue, verdict, 3 * pValue > 0.05]).toEqual([pValue, "HIGHER", true]);
  });

  test("is invalid when the users do not follow the weights", async () => {
    const weights = [
      { variant: "control", weight: 3 },
      { variant: "b", weight: 2 },
    ];
    expect(await decide("lopsided", { b: [11, 10] }, { weights })).toMatchObject({
      action: "INVALID",
      variant: null,
    });
  });

  test("a file's numeric and boolean columns become outcomes, and a mistake in one refuses the file", async () => {
    const file = join(newFolder(), "gate.csv");
    const lines = Array.from(
      { length: 20 },
      (_, n) => `f${n};${n % 2 ? "control" : "b"};${n},5;${n < 5 ? "TRUE" : "FALSE"};${n ? "F" : "M"}`,
    );
    const run = (last) => {
      writeFileSync(file, ["UserID;Version;Rounds;Kept;Gender", ...lines, last].join("\r\n"));
      return reprise(["import", file, "--experiment", "gate", "--map", "version=variant"], {
        env: { DATABASE_URL: service.database.url },
      });
    };
    expect(await run("f20;b;1O;TRUE;F")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('line 22: Rounds is "1O"; expected a number'),
    });
    writeFileSync(file, "user_id,variant,price\na,control,3\nb,control,4 EUR");
    expect(
      (
        await reprise(["import", file, "--experiment", "few"], {
          env: { DATABASE_URL: service.database.url },
        })
      ).stderr,
    ).toContain('line 3: price is "4 EUR"');
    expect(await run("")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('not outcomes: "gender"'),
    });
    const { experiment } = await service.data(
      `{ experiment(name: "gate") { readout { metrics { name variants { mean } } } } }`,
    );
    expect(
      experiment.readout.metrics.map(({ name, variants }) => [
        name,
        ...variants.map(({ mean }) => Number(mean.toFixed(9))),
      ]),
    ).toEqual([
      ["kept", 0.2, 0.3],
      ["rounds", 10.5, 9.5],
    ]);
  });
});

describe("on the simulated playlist", () => {
  const service = useService();
  const options = { size: 1200, seed: 1, weeks: 12, surveyed: 1 };
  const ON = `surface: "${SURFACE}"`;
  const FIT = `mutation ($seed: Int) { fitSatisfactionModel(${ON}, question: "this_week", seed: $seed) { version } }`;
  const readout = async (name, fields, args = "cuped: true", on = service) =>
    (await on.data(`{ experiment(name: "${name}") { readout(${args}) { ${fields} } } }`)).experiment.readout;
  const RESULT = "decision { action } basis { modelVersion } metrics { comparisons { difference verdict } }";

  beforeAll(async () => {
    const planted = [...simulateWeekly(options).users()];
    await service.addUsers(simulateListeners(options));
    await service.addEvents(planted.flatMap(({ events }) => events));
    await service.store.write((writer) =>
      saveSurveys(
        writer,
        planted.flatMap(({ surveys }) => surveys),
      ),
    );
    await service.store.write((writer) =>
      saveAssignments(
        writer,
        planted.flatMap(({ assignments }) => assignments),
      ),
    );
    await service.data(FIT);
    for (const [name, control] of [
      ["ranker", "production"],
      ["aa", "control"],
    ]) {
      await service.data(DEFINE, {
        input: { name, control, surface: SURFACE, primary: { metric: { metric: "SATISFACTION" } } },
      });
    }
  });

  test("the degraded ranker loses in predicted and in surveyed satisfaction, and the A/A shows nothing", async () => {
    const { metrics, decision } = await readout(
      "ranker",
      RESULT,
      "metrics: [{metric: SATISFACTION}, {metric: SURVEYED_SATISFACTION}]",
    );
    expect([decision.action, ...metrics.map(({ comparisons }) => comparisons[0].verdict)]).toEqual([
      "DONT_SHIP",
      "LOWER",
      "LOWER",
    ]);
    const aa = await readout("aa", RESULT);
    expect([
      aa.decision.action,
      ...new Set(aa.metrics.map(({ comparisons }) => comparisons[0].verdict)),
    ]).toEqual(["KEEP_RUNNING", "INCONCLUSIVE"]);
  });

  test("fitting again does not move a defined experiment's result", async () => {
    const before = await readout("ranker", RESULT);
    await service.data(FIT, { seed: 2 });
    expect(await readout("ranker", RESULT)).toEqual(before);
    expect(before.basis.modelVersion).toBe(1);
  });

  test("a redefinition keeps its model, and taking another is an amendment", async () => {
    const redefine = async (change) => {
      await service.data(DEFINE, { input: { name: "aa", ...change } });
      const { basis, decision } = await readout("aa", "basis { modelVersion } decision { amended }");
      return [basis.modelVersion, decision.amended];
    };
    const newest = (await service.data(FIT, { seed: 2 })).fitSatisfactionModel.version;
    expect(newest).toBeGreaterThan(1);
    expect(await redefine({ surface: SURFACE })).toEqual([1, false]);
    expect(await redefine({ modelVersion: null })).toEqual([newest, true]);
    expect(await redefine({ modelVersion: 1 })).toEqual([1, true]);
  });

  test.each(["primary", "guardrail"])("so it is with the model of a %s's own surface", async (name) => {
    const metric = { metric: "SATISFACTION", surface: SURFACE };
    const objectives =
      name === "primary"
        ? { primary: { metric } }
        : { primary: { metric: { outcome: "gain" } }, guardrails: [{ metric, margin: 1 }] };
    const row = {
      experiment: name,
      userId: "lone",
      variant: "control",
      assignedAt: null,
      outcomes: [["gain", 1]],
    };
    await service.store.write((writer) => saveAssignments(writer, [row]));
    await service.data(DEFINE, { input: { name, ...objectives, modelVersion: 1 } });
    const newest = (await service.data(FIT, { seed: 2 })).fitSatisfactionModel.version;
    await service.data(DEFINE, { input: { name, modelVersion: null } });
    const { experiment } = await service.data(
      `{ experiment(name: "${name}") { definitions { modelVersion amendments } } }`,
    );
    expect(experiment.definitions).toEqual([
      { modelVersion: 1, amendments: [] },
      { modelVersion: newest, amendments: ["MODEL"] },
    ]);
    const { message } = await service.error(DEFINE, { input: { name, modelVersion: 99 } });
    expect(message).toContain(`input.modelVersion names a model of the surface "${SURFACE}"`);
  });

  test("an export gives the same readout in an empty store", async () => {
    const [folder, other] = [newFolder(), await new Service().start()];
    await reprise(["export", folder], { env: { DATABASE_URL: service.database.url } });
    expect(await reprise(["import", folder], { env: { DATABASE_URL: other.database.url } })).toMatchObject({
      code: 0,
      stderr: "",
    });
    const args = "metrics: [{metric: SATISFACTION}, {metric: SURVEYED_SATISFACTION}, {metric: SAVES}]";
    expect(await readout("ranker", RESULT, args, other).finally(() => other.stop())).toEqual(
      await readout("ranker", RESULT, args),
    );
  });

  test("the effect by week counts only users who have finished that week, and is corrected for every week", async () => {
    const { byWeek } = await readout(
      "ranker",
      "byWeek { label metrics { usersLeftOut comparisons { difference sequentialPValue adjustedPValue } } }",
      "metrics: [{metric: LISTENS}]",
    );
    const results = byWeek.map(({ metrics }) => ({ ...metrics[0], ...metrics[0].comparisons[0] }));
    // Assignment starts a little under 6 weeks before the log's end.
    const times = [...simulateWeekly(options).users()]
      .flatMap(({ assignments }) => assignments)
      .flatMap(({ experiment, assignedAt }) => (experiment === "ranker" ? [assignedAt] : []));
    const unfinished = (week) => times.filter((time) => time + week * WEEK > MONDAY + 12 * WEEK).length;
    expect(byWeek.map(({ label }) => label)).toEqual([1, 2, 3, 4, 5].map((week) => `week ${week}`));
    expect(results.map(({ usersLeftOut }) => usersLeftOut)).toEqual([1, 2, 3, 4, 5].map(unfinished));
    expect(results.every(({ difference }) => difference < 0)).toBe(true);
    const least = (field) => Math.min(...results.map((result) => result[field]));
    expect(least("adjustedPValue") / least("sequentialPValue")).toBeCloseTo(5);
  });

  test("a breakdown's segment is the readout of those users, with a stricter p", async () => {
    const fields = "users metrics { comparisons { difference sequentialPValue } }";
    const args = "metrics: [{metric: LISTENS}]";
    const { breakdown } = await readout(
      "ranker",
      `breakdown(by: {field: USER_ATTRIBUTE, name: "plan"}) { label ${fields} strict: metrics { comparisons { adjustedPValue } } }`,
      args,
    );
    const free = await readout(
      "ranker",
      fields,
      `${args}, users: {attributes: [{name: "plan", in: ["free"]}]}`,
    );
    expect(breakdown).toMatchObject([{ label: "free", ...free }, { label: "premium" }]);
    const least = (read) => Math.min(...breakdown.map(read));
    expect(
      least(({ strict }) => strict[0].comparisons[0].adjustedPValue) /
        least(({ metrics }) => metrics[0].comparisons[0].sequentialPValue),
    ).toBeCloseTo(2);
  });

  test("a breakdown by goal goes by the weeks before assignment", async () => {
    const segments = async () =>
      (await readout("ranker", "breakdown(by: {field: GOAL}) { label users }", "metrics: []")).breakdown;
    const before = await segments();
    const later = [...simulateWeekly(options).events()].filter(
      ({ timestamp, userId }) => timestamp >= Date.UTC(2025, 1, 24) && userId < "u000100",
    );
    await service.removeEvents(later);
    expect(await segments()).toEqual(before);
    await service.addEvents(later);
    expect(before.map(({ label }) => label).sort()).toEqual([
      "BACKGROUND",
      "ENGAGE",
      "FIND_FOR_LATER",
      "NOW_AND_LATER",
      "no earlier week",
    ]);
  });

  test("a plan asks for four times the users for half the lift, and fewer with CUPED or a fixed horizon", async () => {
    const plan = async (args) =>
      (
        await service.data(
          `{ planExperiment(${ON}, metric: {metric: LISTENS}, ${args}) { usersPerVariant fixed: fixedHorizonUsersPerVariant } }`,
        )
      ).planExperiment;
    const [small, large, plain] = [
      await plan("lift: 0.01"),
      await plan("lift: 0.02"),
      await plan("lift: 0.02, cuped: false"),
    ];
    expect(small.fixed / large.fixed).toBeCloseTo(4, 2);
    expect([large.fixed < large.usersPerVariant, large.fixed < plain.fixed]).toEqual([true, true]);
    expect(
      (await service.error(`{ planExperiment(metric: {metric: SAVES}, lift: 0.1, weeks: 30) { mean } }`))
        .code,
    ).toBe("NOT_ENOUGH_DATA");
  });

  test("the A/A check finds about 5% false positives, the same for the same seed", async () => {
    const query = `{ aaCheck(${ON}, metrics: [{metric: SAVES}, {metric: DOWNSTREAM, normalized: true}], splits: 1000) {
      falseVerdicts { rate } metrics { falsePositives { splits rate } } } }`;
    const { aaCheck } = await service.data(query);
    expect(aaCheck.falseVerdicts.rate).toBeLessThan(0.05);
    for (const { falsePositives } of aaCheck.metrics)
      expect(Math.abs(falsePositives.rate - 0.05)).toBeLessThan(0.021);
    expect(await service.data(`query Again ${query}`)).toEqual({ aaCheck });
  });
});

test("the users needed match statsmodels' NormalIndPower: 1,569.8 for a tenth of a deviation", () => {
  expect(usersNeeded(0.1, 0.05, 0.8).fixed).toBe(1570);
});

describe("in simulated experiments on skewed counts, looked at every day", () => {
  test.each([0.5, 0.05])(
    "with %f of the users treated, A/A tests give at most 5% false verdicts, where a t test gives more",
    (share) => {
      const rates = errorRates(60, { users: 800, share, lift: 0 });
      for (const { verdict } of Object.values(rates)) expect(verdict).toBeLessThanOrEqual(0.05);
      expect(rates.CUPED.naiveVerdict).toBeGreaterThan(0.05);
    },
  );

  test("the sequential interval covers a planted effect at every look, and CUPED has more power than raw counts", () => {
    const { raw, CUPED } = errorRates(60, { users: 800, share: 0.5, lift: 0.2 });
    expect(Math.min(raw.alwaysCovered, CUPED.alwaysCovered)).toBeGreaterThanOrEqual(0.95);
    expect(CUPED.finalVerdict).toBeGreaterThan(raw.finalVerdict);
  });
});

test("the lift's interval after CUPED covers an added effect that doubles the mean", () => {
  const { covered, ifExact } = liftCoverage(200, 800, "added", 1);
  expect(covered).toBeGreaterThanOrEqual(0.9);
  expect(covered).toBeGreaterThan(ifExact);
});

test.each(["leavers", "late control", "crossed"])(
  "simulated experiments are stopped for the fault: %s",
  (fault) => {
    expect(decisionRates(5, fault, 2000)).toMatchObject({ stopped: 1, shipped: 0 });
  },
);
