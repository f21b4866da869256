import { beforeAll, beforeEach, describe, expect, jest, test } from "@jest/globals";
import { simulateWeekly, SURFACE } from "../../seeds/weekly.js";
import { WeekTotals } from "../../src/engine/layout/week-totals.js";
import { WeekSet } from "../../src/metrics/coverage/week-set.js";
import { nameClusters } from "../../src/metrics/goals/name-clusters.js";
import { weekFeatures } from "../../src/metrics/satisfaction/features.js";
import { newTable, PredictionTable } from "../../src/metrics/satisfaction/prediction-table.js";
import { PredictionTable } from "../../src/metrics/satisfaction/prediction-table.js";
import { Predictor } from "../../src/metrics/satisfaction/predictor.js";
import { predictorParts } from "../../src/metrics/satisfaction/read-predictor.js";
import { SATISFACTION_MODELS } from "../../src/metrics/satisfaction/satisfaction-model.js";
import { SATISFACTION_MODELS } from "../../src/metrics/satisfaction/satisfaction-model.js";
import { splitUsers, trainSatisfaction } from "../../src/metrics/satisfaction/train.js";
import { WeeklyRecord } from "../../src/metrics/weeks/weekly-record.js";
import { Random } from "../../src/runtime/random.js";
import { saveSurveys } from "../../src/store/events/surveys.js";
import { openEngine } from "../engine/engines.js";
import { reprise } from "../support/command.js";
import { near } from "../support/near.js";
import { action, MONDAY, WEEK } from "../support/rows.js";
import { Service, useService } from "../support/service.js";

const simulation = simulateWeekly({ size: 500, seed: 1, weeks: 12, surveyed: 1 });
const planted = [...simulation.users()];
const surveys = planted.flatMap((user) => user.surveys);
const ON = `surface: "${SURFACE}"`;
const FIT = `mutation ($question: String) { model: fitSatisfactionModel(${ON}, question: $question) {
  version question responses trees holdout { responses rmse baselineRmse calibration { predicted observed responses } } importance { group gain weight } } }`;
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** A service with the simulated playlist's events, and a way to list its first users' weeks. */
function usePlaylist() {
  const service = useService({ cache: false });
  const weeksOf = async (fields, first = 40) =>
    (
      await service.data(`{ users(first: ${first}) { nodes { id weeks(${ON}) { week ${fields} } } } }`)
    ).users.nodes.flatMap(({ id, weeks }) => weeks.map((week) => ({ id, ...week })));
  beforeAll(() => service.addEvents(simulation.events()));
  return { service, weeksOf };
}

describe("on the simulated playlist, with no model", () => {
  const { service, weeksOf } = usePlaylist();

  beforeEach(() => service.store.write((writer) => writer.run("delete from surveys")));

  test("before a fit, a model is an error that names the command, and the per-week fields are null", async () => {
    expect(await service.error(`{ satisfactionModel(${ON}) { version } }`)).toEqual({
      code: "MODEL_NOT_FITTED",
      message: `There is no fitted satisfaction model for "${SURFACE}". Fit one with: reprise fit satisfaction --surface "${SURFACE}"`,
    });
    expect(
      (await weeksOf("goalCluster { goal } predictedSatisfaction surveyedSatisfaction", 1))[0],
    ).toMatchObject({
      goalCluster: null,
      predictedSatisfaction: null,
      surveyedSatisfaction: null,
    });
  });

  test("under 100 responses, fitting is refused and stores no goals either", async () => {
    await service.store.write((writer) => saveSurveys(writer, surveys.slice(0, 198)));
    expect(await service.error(FIT, { question: "this_week" })).toMatchObject({
      code: "NOT_ENOUGH_DATA",
      message: expect.stringContaining("has 99 from"),
    });
    expect(await service.error(`{ goalClusters(${ON}) { version } }`)).toMatchObject({
      code: "MODEL_NOT_FITTED",
    });
  });

  test("of two questions, a fit must name one", async () => {
    await service.store.write((writer) => saveSurveys(writer, surveys));
    expect(await service.error(FIT)).toEqual({
      code: "BAD_USER_INPUT",
      message: 'question is null; expected one that was asked here: "overall", "this_week"',
    });
  });

  test("a later response replaces an earlier one about the same week", async () => {
    const record = async (week, score) =>
      (
        await service.data(
          `mutation { recordSurveys(responses: [{userId: "u000000", week: "${week}", ${ON}, question: "again", score: ${score}}]) { stored duplicates } }`,
        )
      ).recordSurveys;
    const [{ week }] = await weeksOf("", 1);
    const sunday = new Date(Date.parse(week) + WEEK - 1).toISOString().slice(0, 10);
    expect(
      [await record(week, 1), await record(sunday, 1), await record(sunday, 4.5)].map(({ stored }) => stored),
    ).toEqual([1, 0, 1]);
    expect((await weeksOf(`surveyedSatisfaction(question: "again")`, 1))[0].surveyedSatisfaction).toBe(4.5);
  });
});

describe("on the simulated playlist, with a model", () => {
  const { service, weeksOf } = usePlaylist();
  let model;

  beforeAll(() => service.store.write((writer) => saveSurveys(writer, surveys)));
  beforeEach(async () => {
    await service.store.write((writer) => writer.run("delete from models"));
    ({ model } = await service.data(FIT, { question: "this_week" }));
  });

  test("the model beats the mean on held-out users, and its parts add up", () => {
    const { holdout, importance } = model;
    expect(model).toMatchObject({ version: 1, question: "this_week", responses: surveys.length / 2 });
    expect(holdout.rmse).toBeLessThan(0.85 * holdout.baselineRmse);
    expect(sum(holdout.calibration.map(({ responses }) => responses))).toBe(holdout.responses);
    expect(holdout.calibration.at(-1).observed - holdout.calibration[0].observed).toBeGreaterThan(1);
    expect([sum(importance.map(({ gain }) => gain)), sum(importance.map(({ weight }) => weight))]).toEqual(
      near([1, 1]),
    );
  });

  test("most weeks get their planted goal, and goals differ in satisfaction as planted", async () => {
    const weeks = await weeksOf("goalCluster { goal }", 200);
    const agreement = weeks.flatMap(({ id, week, goalCluster }) => {
      const goal = planted.find(({ userId }) => userId === id).goals.get((Date.parse(week) - MONDAY) / WEEK);
      return goal ? [Number(goal === goalCluster.goal)] : [];
    });
    expect(sum(agreement) / agreement.length).toBeGreaterThan(0.8);

    const { goalClusters } = await service.data(`{ goalClusters(${ON}) {
      clusters { goal userWeeks surveyedSatisfaction { mean } } weeks { shares { userWeeks } } } }`);
    const ranked = goalClusters.clusters.toSorted(
      (a, b) => a.surveyedSatisfaction.mean - b.surveyedSatisfaction.mean,
    );
    expect(ranked.map(({ goal }) => goal)).toEqual([
      "FIND_FOR_LATER",
      "BACKGROUND",
      "NOW_AND_LATER",
      "ENGAGE",
    ]);
    expect(
      goalClusters.clusters.map((_, index) =>
        sum(goalClusters.weeks.map(({ shares }) => shares[index].userWeeks)),
      ),
    ).toEqual(goalClusters.clusters.map(({ userWeeks }) => userWeeks));
  });

  test("an explanation sums to its prediction, which stays within the surveyed range", async () => {
    const weeks = await weeksOf(
      "predictedSatisfaction satisfactionExplanation { base contributions { value } }",
      5,
    );
    expect(weeks.length).toBeGreaterThan(20);
    for (const {
      predictedSatisfaction,
      satisfactionExplanation: { base, contributions },
    } of weeks) {
      expect(base + sum(contributions.map(({ value }) => value))).toBeCloseTo(predictedSatisfaction, 10);
      expect(Math.abs(predictedSatisfaction - 3)).toBeLessThanOrEqual(2);
    }
  });

  test("satisfaction by love averages each level's own responses", async () => {
    const { satisfactionByLove } = await service.data(
      `{ satisfactionByLove(${ON}) { question byMax { levels { from satisfaction { responses mean } } } } }`,
    );
    const scores = (await weeksOf("trackLove { max } surveyedSatisfaction", 500)).flatMap(
      ({ trackLove, surveyedSatisfaction }) => (trackLove.max === 2 ? (surveyedSatisfaction ?? []) : []),
    );
    expect(satisfactionByLove.question).toBe("this_week");
    expect(satisfactionByLove.byMax.levels[2]).toEqual(
      near({ from: 2, satisfaction: { responses: scores.length, mean: sum(scores) / scores.length } }),
    );
  });

  test("the trees run again only for the user whom a write changed, and give what they would from scratch", async () => {
    // An engine that uses no thread, where the spy would not see.
    const { store, data } = await openEngine(service.database.url, { fewEvents: Infinity });
    const trend = () => data(`{ trend(metric: {metric: SATISFACTION}, ${ON}) { mean } }`);
    const before = await trend();
    const treesRun = jest.spyOn(Predictor.prototype as any, "runModel");
    expect(await trend()).toEqual(before);
    expect(treesRun).toHaveBeenCalledTimes(0);
    await service.addEvents([action("save", "u000000", "new", MONDAY + 9 * WEEK, SURFACE)]);
    const after = await trend();
    // Once for each of the simulation's twelve weeks, from the user's first.
    expect(treesRun).toHaveBeenCalledTimes(12 - Math.min(...planted[0].goals.keys()));
    treesRun.mockRestore();
    expect(after).not.toEqual(before);
    store.memory.clear();
    expect(await trend()).toEqual(after);
    await store.close();
    await service.removeEvents([action("save", "u000000", "new", MONDAY + 9 * WEEK, SURFACE)]);
  });

  test("a full table of predictions gives way to one twice as large, until the memory allows no more", async () => {
    const { store } = await openEngine(service.database.url, {});
    const table = () =>
      store.read(async (reader) => {
        const model = await SATISFACTION_MODELS.require(reader, SURFACE);
        return (await predictorParts(reader, model)).table;
      });
    const fill = (memory) => new PredictionTable(memory).slotsOf(1, [], memory.byteLength / 8);
    let last = await table();
    expect(await table()).toBe(last);
    for (; 16 * last.byteLength <= store.memory.bytes; last = await table()) {
      fill(last);
      expect((await table()).byteLength).toBe(2 * last.byteLength);
    }
    fill(last);
    expect(await table()).toBe(last);
    await store.close();
  });

  test("a readout of satisfaction after a write is the same as from scratch", async () => {
    const { store, data } = await openEngine(service.database.url, {});
    const assignments = planted.slice(0, 60).map(({ userId }, index) => ({
      experiment: "frozen",
      userId,
      variant: index % 2 ? "new" : "control",
      assignedAt: new Date(MONDAY + 8 * WEEK).toISOString(),
    }));
    await service.data(
      `mutation ($assignments: [AssignmentInput!]!) { recordAssignments(assignments: $assignments) { stored } }`,
      { assignments },
    );
    const readout = () =>
      data(`{ experiment(name: "frozen") { readout(${ON}, metrics: [{metric: SATISFACTION}]) {
        metrics { variants { mean } } } } }`);
    const before = await readout();
    const saves = [6, 9].map((week) => action("save", "u000000", "new", MONDAY + week * WEEK, SURFACE));
    await service.addEvents(saves);
    const after = await readout();
    expect(after).not.toEqual(before);
    store.memory.clear();
    expect(await readout()).toEqual(after);
    await store.close();
    await service.removeEvents(saves);
  });

  test("a week's prediction uses nothing later than that week", async () => {
    const predictions = () => weeksOf("predictedSatisfaction normalized(signal: SAVES) { zScore }");
    const later = planted
      .slice(0, 40)
      .flatMap(({ userId }) =>
        [1, 2, 3, 4, 5].map((n) => action("save", userId, "new", MONDAY + 8 * WEEK + n, SURFACE)),
      );
    const isEarlier = ({ week }) => Date.parse(week) < MONDAY + 8 * WEEK;
    const before = await predictions();
    await service.addEvents(later);
    const after = await predictions();
    expect(after.filter(isEarlier)).toEqual(before.filter(isEarlier));
    expect(after).not.toEqual(before);
    await service.removeEvents(later);
  });

  test("the same log gives the same model whatever order it arrived in", async () => {
    const other = await new Service().start();
    for (const half of [planted.slice(250), planted.slice(0, 250)])
      await other.addEvents(half.flatMap(({ events }) => events).reverse());
    await other.store.write((writer) => saveSurveys(writer, surveys.toReversed()));
    expect(await other.data(FIT, { question: "this_week" }).finally(() => other.stop())).toEqual({ model });
  });

  test("a failed fit leaves the model in place; a new one leaves earlier versions readable and unmoved", async () => {
    const env = { DATABASE_URL: service.database.url };
    const before = await weeksOf("predictedSatisfaction", 3);
    expect(
      await reprise(["fit", "satisfaction", "--surface", SURFACE, "--question", "typo"], { env }),
    ).toMatchObject({ code: 1, stdout: "" });
    expect((await reprise(["fit", "goals", "--surface", SURFACE, "-k", "3"], { env })).stdout).toMatch(
      /^Goal model version 2/,
    );
    expect(await weeksOf("predictedSatisfaction", 3)).toEqual(before);

    expect(
      (await reprise(["fit", "satisfaction", "--surface", SURFACE, "--question", "overall"], { env })).stdout,
    ).toMatch(/^Satisfaction model version 2/);
    expect(
      await service.data(
        `{ new: satisfactionModel(${ON}) { question } old: satisfactionModel(${ON}, version: 1) { question trees } }`,
      ),
    ).toEqual({
      new: { question: "overall" },
      old: { question: "this_week", trees: model.trees },
    });
    expect(
      JSON.stringify(await service.store.read((reader) => SATISFACTION_MODELS.find(reader, SURFACE))),
    ).not.toContain("u000");
  });

  test("on shuffled scores the model does not beat the mean", async () => {
    const own = surveys.filter(({ question }) => question === "this_week");
    const scores = new Random(1).shuffle(own.map(({ score }) => score));
    await service.store.write((writer) =>
      saveSurveys(
        writer,
        own.map((row, index) => ({ ...row, question: "shuffled", score: scores[index] })),
      ),
    );
    const { holdout } = (await service.data(FIT, { question: "shuffled" })).model;
    expect(holdout.rmse).toBeGreaterThan(0.995 * holdout.baselineRmse);
  });
});

test("kept predictions are found only by exactly their inputs, and a full table keeps no more", () => {
  const memory = newTable(0);
  const table = new PredictionTable(memory);
  table.slotsOf(7, [1, 2, 3], 2).set([0.25, 4]);
  table.slotsOf(7, [1, 2], 2).set([5, 6]);
  const find = (inputs) => [...new PredictionTable(memory).slotsOf(7, inputs, 2)];
  expect(
    [
      [1, 2, 3],
      [1, 2],
      [1, 2, 4],
    ].map(find),
  ).toEqual([
    [0.25, 4],
    [5, 6],
    [0, 0],
  ]);

  for (let user = 0; !table.isFull; user++) table.slotsOf(user, [user], 100).fill(9);
  table.slotsOf(7, [8, 8], 2).fill(1);
  expect(
    [
      [8, 8],
      [1, 2, 3],
    ].map(find),
  ).toEqual([
    [0, 0],
    [0.25, 4],
  ]);
});

test("no user is on both sides of a split: a score that only a user's identity explains is not learnt", () => {
  const random = new Random(1);
  const levels = Array.from({ length: 40 }, () => random.normal());
  const users = Int32Array.from({ length: 2000 }, (_, row) => Math.floor(row / 50));
  const { holdout } = trainSatisfaction({
    users,
    features: Float64Array.from(users),
    columns: 1,
    targets: Float64Array.from(users, (user) => levels[user]),
    groupOfColumn: [0],
    seed: 1,
  });
  expect(holdout).toMatchObject({ users: 8, responses: 400 });
  expect(holdout.rmse).toBeGreaterThan(0.8 * holdout.baselineRmse);
  expect(splitUsers(5, 1).sort()).toEqual(["holdout", "stopping", "training", "training", "training"]);
});

test("an idle week has missing cluster features, zero counts and a zScore against its baseline", () => {
  const totals = Object.assign(new WeekTotals(), {
    length: 2,
    week: (place) => place,
    total: (_, measure) => (measure === 0 ? 4 : 0),
  });
  const goals = { centres: [[0, 0, 0, 0]], means: [0, 0, 0, 0], factors: [1, 1, 1, 1] };
  expect(weekFeatures(goals, new WeeklyRecord(new WeekSet([0, 1, 2]), totals), 2)).toEqual([
    NaN,
    -4,
    ...Array(22).fill(0),
  ]);
});

test("clusters are named by their profile, each goal once, and in a log without saves some have none", () => {
  expect(
    nameClusters([
      [2, 1, 1, 9],
      [2, 12, 4, 0],
      [15, 1, 0, 0],
      [8, 5, 4, 0],
    ]),
  ).toEqual(["ENGAGE", "FIND_FOR_LATER", "BACKGROUND", "NOW_AND_LATER"]);
  expect(
    nameClusters([
      [5, 5, 0, 0],
      [20, 6, 0, 0],
      [20, 2, 0, 0],
      [1, 9, 0, 0],
    ]),
  ).toEqual([null, null, "BACKGROUND", null]);
});
