import { beforeAll, describe, expect, test } from "@jest/globals";
import { weekFeatureNames } from "../../src/metrics/satisfaction/features.js";
import { SATISFACTION_MODELS } from "../../src/metrics/satisfaction/satisfaction-model.js";
import { boost } from "../../src/stats/trees/boost.js";
import { Random } from "../../src/runtime/random.js";
import { near } from "../support/near.js";
import { askerWith } from "../support/public-key.js";
import { range } from "../support/range.js";
import { action, DAY, HOUR, MONDAY, play, WEEK } from "../support/rows.js";
import { useService } from "../support/service.js";
import { trialsOf } from "./trials.js";

const service = useService();
const { assign, define, readout } = trialsOf(service);
const START = MONDAY + 4 * WEEK;
const VARIANTS = ["control", "b"];

/**
 * On "home" a user is light or heavy, the same in each of six weeks, so any model has just two predictions for the
 * entrants. The prediction-powered mean is then the two kinds' mean answers, weighted by their shares of everyone.
 */
const isHeavy = (variant, n) => (variant === "b" ? n < 60 : n < 50);
const homePlays = (userId, heavy) =>
  range(42).flatMap((day) =>
    range(heavy ? 3 : 1).map((n) =>
      play(userId, "t", MONDAY + day * DAY + 20 * HOUR + n, { context: "home" }),
    ),
  );
/** Other habits, from which goal clusters can be found. */
const oddities = (n) =>
  range(1 + (n % 5)).flatMap((k) => [
    action("save", `odd${n}`, "t", MONDAY + k * WEEK, "home"),
    ...range(n).map((i) =>
      play(`odd${n}`, "t", MONDAY + k * WEEK + i, { context: "home", msPlayed: i % 3 ? 1 : 40_000 }),
    ),
  ]);

const answer = (userId, week, score, question, surface = "home") => {
  return {
    userId,
    week: new Date(MONDAY + week * WEEK).toISOString().slice(0, 10),
    score,
    question,
    surface,
  };
};
const record = (responses) =>
  service.data("mutation ($responses: [SurveyInput!]!) { recordSurveys(responses: $responses) { stored } }", {
    responses,
  });
const fit = async (question, surface = "home") =>
  (
    await service.data(
      `mutation { fitSatisfactionModel(surface: "${surface}", question: "${question}") { version } }`,
    )
  ).fitSatisfactionModel.version;

/** Before the experiment, and from users who are not in it: 2 if light and 4 if heavy. */
const earlierAnswers = (question) => range(120).map((n) => answer(`other${n}`, 3, n % 2 ? 4 : 2, question));

/** In each variant 20 heavy users answer 3.5 and 10 light ones 2.5, give or take 0.5. The treatment adds 0.25. */
const answers = (week, question) =>
  VARIANTS.flatMap((variant) =>
    [...range(20), ...range(10).map((n) => 90 + n)].map((n) => {
      const score = (n < 20 ? 3.5 : 2.5) + (n % 2 ? 0.5 : -0.5) + (variant === "b" ? 0.25 : 0);
      return answer(variant + n, week, score, question);
    }),
  );
const OWN_MEANS = [9.5 / 3, 9.5 / 3 + 0.25];
const POWERED_MEANS = [0.5 * 3.5 + 0.5 * 2.5, 0.6 * 3.5 + 0.4 * 2.5 + 0.25];

const surveyed = (question) => ({ metric: "SURVEYED_SATISFACTION", question });
const FIELDS = `predictionPowered surveyAloneReason usersLeftOut variants { users mean }
  comparisons { difference interval { lower upper } verdict }`;
const read = async (name, args = "cuped: true") =>
  (await readout(name, `metrics { ${FIELDS} }`, args)).metrics[0];
const meansOf = ({ variants }) => variants.map(({ mean }) => mean);
const widthOf = ({ comparisons: [{ interval }] }) => interval.upper - interval.lower;

async function begin(name, question, modelVersion, more = {}) {
  await assign(name, 100, () => ({ assignedAt: START }));
  await define({ name, surface: "home", modelVersion, primary: { metric: surveyed(question) }, ...more });
}

/** Stores a changed copy of a model, and gives its version. */
async function copyModel(surface, version, change, fittedAt = Date.now()) {
  const model = await service.store.read((reader) => SATISFACTION_MODELS.require(reader, surface, version));
  return service.store.write(async (writer) => {
    const saved = await SATISFACTION_MODELS.save(writer, surface, { ...model, ...change(model) });
    const sql =
      "update models set fitted_at = $1 where kind = 'satisfaction' and surface = $2 and version = $3";
    await writer.run(sql, [new Date(fittedAt).toISOString(), surface, saved.version]);
    return saved.version;
  });
}

let before;

beforeAll(async () => {
  await service.addEvents([
    ...VARIANTS.flatMap((variant) => range(100).flatMap((n) => homePlays(variant + n, isHeavy(variant, n)))),
    ...range(120).flatMap((n) => homePlays(`other${n}`, n % 2 === 1)),
    ...range(20).flatMap(oddities),
  ]);
  await service.addUsers(
    VARIANTS.flatMap((variant) =>
      range(100).map((n) => ({ id: variant + n, attributes: { parity: n % 2 ? "odd" : "even" } })),
    ),
  );
  await record(earlierAnswers("week"));
  before = await fit("week");
  await record(answers(5, "week"));
  await begin("before", "week", before);
});

describe("with a model that was fitted before the experiment", () => {
  test("the means are of everyone, the users are those who answered, and the interval is narrower", async () => {
    const [powered, own] = [await read("before"), await read("before", "cuped: false")];
    expect(powered).toMatchObject({
      predictionPowered: true,
      surveyAloneReason: null,
      usersLeftOut: 140,
      variants: near(POWERED_MEANS.map((mean) => ({ users: 30, mean }))),
    });
    expect(own).toMatchObject({ predictionPowered: false, surveyAloneReason: "cuped is false." });
    expect(meansOf(own)).toEqual(near(OWN_MEANS));
    expect(widthOf(powered)).toBeLessThan(0.9 * widthOf(own));
    expect((await readout("before", "basis { modelVersion }")).basis).toEqual({ modelVersion: before });
  });

  test("each week and each segment borrows from its own users", async () => {
    const { byWeek, breakdown } = await readout(
      "before",
      `byWeek { metrics { ${FIELDS} } } breakdown(by: {field: USER_ATTRIBUTE, name: "parity"}) { metrics { ${FIELDS} } }`,
    );
    expect(byWeek.map(({ metrics }) => meansOf(metrics[0]))).toEqual([[null, null], near(POWERED_MEANS)]);
    // Even users answer 0.5 lower and odd ones 0.5 higher. With 15 respondents a side there is no verdict.
    expect(breakdown.map(({ metrics }) => metrics[0])).toMatchObject(
      [-0.5, 0.5].map((shift) => ({
        variants: near(POWERED_MEANS.map((mean) => ({ users: 15, mean: mean + shift }))),
        comparisons: [{ verdict: "INCONCLUSIVE" }],
      })),
    );
  });

  test("a guardrail is judged by the prediction-powered interval", async () => {
    const guardrails = [{ metric: surveyed("week"), margin: 0.1 }];
    await begin("guarded", "week", before, {
      guardrails,
      fixedHorizon: true,
      endsAt: new Date(START + 2 * WEEK),
    });
    const { decision } = await readout(
      "guarded",
      "decision { action variants { guardrails { interval { lower upper } } } }",
      "cuped: false",
    );
    const { lower, upper } = decision.variants[0].guardrails[0].interval;
    expect((lower + upper) / 2).toBeCloseTo(0.35, 7);
    expect(decision.action).toBe("SHIP");
  });

  test("a cap lowers answers, and the predictions still help", async () => {
    // The median of the 55 answers above the lowest is 3.25. Heavy users then average 3.125 and 3.25.
    const capped = await read("before", "capPercentile: 50");
    const gap = (3.125 - 2.5 + (3.25 - 2.75)) / 2;
    const own = [(2 * 3.125 + 2.5) / 3, (2 * 3.25 + 2.75) / 3];
    expect(meansOf(capped)).toEqual(near([own[0] - gap * (2 / 3 - 0.5), own[1] - gap * (2 / 3 - 0.6)]));
  });

  test("a plan needs fewer users, and an A/A check stays near 5%", async () => {
    // A rehearsal takes the newest model.
    await copyModel("home", before, () => ({}));
    const on = 'surface: "home", weeks: 2';
    const metric = '{metric: SURVEYED_SATISFACTION, question: "week"}';
    const plan = (cuped) =>
      `planExperiment(metric: ${metric}, ${on}, difference: 0.1, cuped: ${cuped}) { usersPerVariant }`;
    const check = (cuped) =>
      `aaCheck(metrics: [${metric}], ${on}, splits: 1000, cuped: ${cuped}) { metrics { falsePositives { rate } } }`;
    const { powered, own, aaCheck } = await service.data(
      `{ powered: ${plan(true)} own: ${plan(false)} ${check(true)} }`,
    );
    expect(powered.usersPerVariant).toBeLessThan(0.9 * own.usersPerVariant);
    expect(aaCheck.metrics[0].falsePositives.rate).toBeGreaterThan(0.02);
    expect(aaCheck.metrics[0].falsePositives.rate).toBeLessThan(0.075);
  });
});

test("a model fitted halfway keeps every answer, and predicts only for users whose answers it has not seen", async () => {
  const seen = VARIANTS.flatMap((variant) => range(10).map((n) => variant + (30 + n)));
  await record([...earlierAnswers("half"), ...seen.map((user) => answer(user, 4, 5, "half"))]);
  const version = await fit("half");
  await record([...answers(5, "half"), ...seen.map((user) => answer(user, 5, 3, "half"))]);
  await begin("halfway", "half", version);
  // Ten heavy users average 4, and stand for themselves. The other 30 respondents stand for the other 90 users.
  const others = [2.5 + 40 / 90, 2.75 + 50 / 90];
  expect((await read("halfway")).variants).toEqual(
    near(others.map((mean) => ({ users: 40, mean: (10 * 4 + 30 * mean) / 40 }))),
  );
});

test("a model that has learnt the experiment's answers by heart leaves the survey's own estimate", async () => {
  // On "radio" each user has counts of their own, and answers at random.
  const random = new Random(1);
  const users = range(200).map((n) => ({
    id: VARIANTS[n % 2] + (n >> 1),
    listens: 1 + (n % 14),
    skips: Math.floor(n / 14),
    score: 1 + random.below(5),
  }));
  await service.addEvents(
    users.flatMap(({ id, listens, skips }) =>
      range(listens + skips).map((n) =>
        play(id, "r", MONDAY + 5 * WEEK + n, { context: "radio", msPlayed: n < listens ? 40_000 : 1 }),
      ),
    ),
  );
  const respondents = random.shuffle(users).slice(0, 100);
  await record(respondents.map(({ id, score }) => answer(id, 5, score, "heart", "radio")));
  const memorise = ({ goals }) => {
    const names = weekFeatureNames(goals);
    // Repeating the answers lets a single one fill a leaf.
    const repeated = range(20).flatMap(() => respondents);
    const rows = repeated.flatMap(({ listens, skips }) =>
      names.map((name) => ({ "sum LISTENS": listens, "sum SKIPS": skips })[name] ?? 0),
    );
    const targets = Float64Array.from(repeated, ({ score }) => score);
    return { forest: boost({ features: Float64Array.from(rows), columns: names.length, targets }, 1000, 1) };
  };
  const overfitted = await copyModel("radio", await fit("heart", "radio"), memorise);
  const denying = await copyModel("radio", overfitted, ({ lastWeek }) => ({ lastWeek: lastWeek - 1 }));
  await begin("overfitted", "heart", overfitted, { surface: "radio" });
  await begin("denying", "heart", denying, { surface: "radio" });

  const own = await read("overfitted", "cuped: false");
  expect(await read("overfitted")).toEqual({
    ...own,
    surveyAloneReason: expect.stringMatching(/^Under 25 users/),
  });
  // The same trees would pass noise off as precision, if they did not tell which weeks they had seen.
  expect(widthOf(await read("denying"))).toBeLessThan(0.9 * widthOf(own));
});

test.each([
  ["before the surveyed week was over", START + 2 * WEEK - 1, POWERED_MEANS],
  ["once it was over", START + 2 * WEEK, OWN_MEANS],
])("a model that names no last week goes by its time of fitting: %s", async (name, fittedAt, means) => {
  await begin(name, "week", await copyModel("home", before, () => ({ lastWeek: undefined }), fittedAt));
  expect(meansOf(await read(name))).toEqual(near(means));
});

test("the survey stands alone beside a model of another question, or none", async () => {
  await record([...answers(5, "price"), ...answers(5, "price").map((row) => ({ ...row, surface: null }))]);
  await begin("price", "price", before);
  await begin("no model", "price", undefined, { surface: null });
  const results = [await read("price"), await read("no model")];
  expect(results.map(meansOf)).toEqual(near([OWN_MEANS, OWN_MEANS]));
  expect(results.map(({ surveyAloneReason }) => surveyAloneReason)).toEqual([
    `Version ${before} of the satisfaction model was fitted on the question "week".`,
    "The surface has no satisfaction model.",
  ]);
  expect((await readout("price", "basis { modelVersion }")).basis).toEqual({ modelVersion: null });
});

test("a public key gets prediction-powered means only where each kind of user behind them is ten or more", async () => {
  const ask = await askerWith(service, "aggregates");
  const shown = async (name, cuped = true) => {
    const first = "metrics { hidden predictionPowered variants { mean } }";
    const fields = `${first} byWeek { ${first} } decision { hidden }`;
    const { data } = await ask(`{ experiment(name: "${name}") { readout(cuped: ${cuped}) { ${fields} } } }`);
    const { metrics, byWeek, decision } = data.experiment.readout;
    return { whole: metrics[0], week: byWeek[1].metrics[0], decision };
  };
  const hidden = { hidden: true, predictionPowered: false, variants: [] };
  const figures = (predictionPowered, means) => ({
    hidden: false,
    predictionPowered,
    variants: near(means.map((mean) => ({ mean }))),
  });

  await begin("public", "week", before);
  expect(await shown("public")).toEqual({
    whole: figures(true, POWERED_MEANS),
    week: hidden,
    decision: { hidden: false },
  });

  // Each variant has the 30 who answered, and three who did not.
  await assign("few silent", 33, (n, isB) => ({
    userId: VARIANTS[+isB] + (n < 23 ? n : n + 67),
    assignedAt: START,
  }));
  await define({
    name: "few silent",
    surface: "home",
    modelVersion: before,
    primary: { metric: surveyed("week") },
  });
  expect(await shown("few silent")).toEqual({ whole: hidden, week: hidden, decision: { hidden: true } });
  const own = figures(false, OWN_MEANS);
  expect(await shown("few silent", false)).toMatchObject({ whole: own, week: own });
});
