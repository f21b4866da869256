import { expect, test } from "@jest/globals";
import { SURVEY_CASES, surveyCoverage } from "../../bench/survey-coverage.js";
import { compareMeans } from "../../src/stats/inference/compare-means.js";
import { PartlyAnswered, predictionPowered } from "../../src/stats/inference/prediction-powered.js";
import { near } from "../support/near.js";
import { range } from "../support/range.js";

function groupOf(members) {
  const group = new PartlyAnswered();
  for (const [y, x] of members) group.add(y, x);
  return group;
}

// The expected values are from NumPy. The weight and its error are by `lstsq` with an intercept for each group. The
// variances are the infinitesimal jackknife's: each member's weight in the mean was moved, and the change measured.
test("means, variances and their comparison agree with a numerical calculation", () => {
  const groups = [
    [60, 20, 4],
    [50, 12, 3],
  ].map(([size, paired, answerOnly], treated) =>
    groupOf(
      range(size).map((i) => {
        const x = 2 + ((i * 7) % 11) / 5 + (treated && i < paired ? 0.5 : 0);
        const y = 0.6 * x + ((i * 5) % 7) / 4 + 0.3 * treated;
        return i < paired ? [y, x] : i < paired + answerOnly ? [y, NaN] : [NaN, x];
      }),
    ),
  );
  const [control, treated] = predictionPowered(groups);
  expect([control, treated]).toEqual(
    near([
      { n: 24, mean: 2.53379056, variance: 0.0109231057, weightError: -0.00321847193 },
      { n: 15, mean: 2.93618619, variance: 0.0196425724, weightError: 0.0362890819 },
    ]),
  );
  expect(compareMeans(control, treated)).toMatchObject(
    near({ standardError: 0.179238737, relativeError: 0.0747910608, fixed: { width: 2.04669499 } }),
  );
});

/** Answers of 1 and 3 in turn, with these predictions for each, and 30 more users who are predicted `rest`. */
const alternating = (answers, [low, high], rest) =>
  groupOf([
    ...range(answers).map((i) => (i % 2 ? [3, high] : [1, low])),
    ...range(30).map(() => [NaN, rest]),
  ]);

test.each([
  ["fall as answers rise", 30, [3, 1], 5],
  ["are all the same among respondents", 30, [0.1, 0.1], 5],
  ["are paired with under 25 answers", 24, [1, 3], 5],
  ["are of nobody else", 30, [1, 3], NaN],
])("predictions that %s leave the answers' own mean", (_, n, predictions, rest) => {
  expect(predictionPowered([alternating(n, predictions, rest)])).toEqual([
    near({ n, mean: 2, variance: 1 / (n - 1) }),
  ]);
});

test("the weight is at most 1, so a model that barely varies cannot move a mean far", () => {
  // The slope is 100. Everyone's mean prediction is 2.5, which is 0.5 above the respondents'.
  expect(predictionPowered([alternating(30, [1.99, 2.01], 3)])[0].mean).toBeCloseTo(2.5, 9);
});

test("a group with no answer has no mean, and one with a single answer no variance", () => {
  const [, none, one] = predictionPowered([30, 0, 1].map((answers) => alternating(answers, [1, 3], 2)));
  expect([none, one]).toMatchObject([
    { n: 0, mean: NaN, variance: NaN },
    { n: 1, mean: near(61 / 31), variance: NaN },
  ]);
});

// In 1,500 runs, a coverage of 95% has a standard error of 0.56 points, so 93% is over three of them below it.
test.each([
  ["a model fitted before", 0.9],
  ["the active answer more", 0.9],
  ["a useless model", 1.01],
])("simulated, %s: the interval covers the effect, at under %d of the survey's width", (name, most) => {
  const { covered, liftCovered, width } = surveyCoverage(1500, { ...SURVEY_CASES[name], users: 600 });
  expect(Math.min(covered, liftCovered)).toBeGreaterThan(0.93);
  expect(width).toBeLessThan(most);
});
