import { expect, test } from "@jest/globals";
import { fitLogistic } from "../../src/stats/regression/logistic.js";
import { near } from "../support/near.js";
import { sparse } from "../support/sparse.js";

const rows = [0, 1, 2, 3, 4, 5];
const predictors = sparse(rows.map((x) => [1, x]));

// scikit-learn: LogisticRegression(C=2, fit_intercept=False).
test.each([
  ["overlapping outcomes", [0, 0, 1, 0, 1, 1], [0, 0], [-0.952431955, 0.53463085]],
  ["separated outcomes", [0, 0, 0, 1, 1, 1], [0, 0], [-1.266894908, 0.741643264]],
  ["a start from which full steps overshoot", [0, 0, 1, 0, 1, 1], [4, -6], [-0.952431955, 0.53463085]],
])("the fit is scikit-learn's with %s", (_, outcomes, start, expected) => {
  expect(fitLogistic({ predictors, outcomes, rows }, 0.5, start)).toEqual(near(expected, 4));
});

test("an offset is taken as known, and other rows are ignored", () => {
  const data = { predictors: sparse(rows.map(() => [1])), outcomes: [1, 1, 1, 0, 0, 0], rows: [0, 1, 2, 3] };
  expect(fitLogistic({ ...data, offsets: rows.map(() => 2) }, 1e-9, [0])).toEqual(near([Math.log(3) - 2], 4));
});
