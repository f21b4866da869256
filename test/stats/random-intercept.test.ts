import { expect, test } from "@jest/globals";
import { Random } from "../../src/runtime/random.js";
import { randomIntercept } from "../../src/stats/regression/random-intercept.js";
import { near } from "../support/near.js";

/** Each group is a list of rows: the predictors after the constant, then the response. */
function fit(groups): any {
  const values = Float64Array.from(groups.flat().flatMap((row) => [1, ...row]));
  return randomIntercept({
    values,
    columns: groups[0][0].length + 1,
    sizes: groups.map(({ length }) => length),
  });
}

const responses = (...groups) => groups.map((group) => group.map((y) => [y]));

test("balanced groups give the variances of a one-way analysis of variance", () => {
  // By hand: the mean squares are 32 between groups and 2 within, so the groups' variance is (32 - 2) / 2.
  expect(fit(responses([1, 3], [5, 7], [9, 11]))).toMatchObject(
    near(
      {
        effects: [{ estimate: 6, standardError: Math.sqrt(32 / 6), degreesOfFreedom: 2 }],
        groupVariance: 15,
        residualVariance: 2,
      },
      5,
    ),
  );
});

test("groups that differ less than chance would have them get a variance of 0", () => {
  expect(fit(responses([1, 5], [2, 4], [5, 1]))).toMatchObject({
    groupVariance: 0,
    residualVariance: near(18 / 5),
  });
});

test("one row for each group is least squares, as by SciPy's linregress", () => {
  const effects = [
    { estimate: 2.2, standardError: 0.9380832 },
    { estimate: 0.6, standardError: 0.2828427, pValue: 0.1240271 },
  ];
  expect(fit([2, 4, 5, 4, 5].map((y, x) => [[x + 1, y]]))).toMatchObject(
    near({ effects, groupVariance: null }, 6),
  );
});

const byX = (...groups) => groups.map((group) => group.map((y, x) => [x, y]));

test.each([
  ["one group", "TOO_FEW", byX([1, 3, 2, 5])],
  ["a constant predictor", "COLLINEAR", [1, 2, 4].map((y) => [y, 2 * y].map((each) => [7, each]))],
  ["a constant response", "EXACT", byX([4, 4, 4], [4, 4, 4])],
  ["a response that is constant within groups", "EXACT", byX([4, 4, 4], [2, 2, 2], [5, 5, 5])],
  ["parallel lines", "EXACT", byX([1, 2, 3], [2, 3, 4], [3, 4, 5])],
])("%s gives no fit", (_, reason, groups) => {
  expect(fit(groups)).toBe(reason);
});

test("95% intervals cover planted effects about 95% of the time, within groups and between them", () => {
  const random = new Random(1);
  const planted = [3, -0.07, 0.5];
  const covered = [0, 0, 0];
  for (let run = 0; run < 1000; run++) {
    const groups = Array.from({ length: 12 }, (_, group) => {
      const intercept = random.normal(planted[0] + planted[2] * (group % 2), 0.6);
      return Array.from({ length: 2 + random.below(8) }, (_, x) => [
        x,
        group % 2,
        random.normal(intercept + planted[1] * x, 0.7),
      ]);
    });
    fit(groups).effects.forEach(({ interval }, term) => {
      if (interval.lower < planted[term] && planted[term] < interval.upper) covered[term]++;
    });
  }
  // 950 is expected, with a standard deviation of 7.
  for (const count of covered) expect(Math.abs(count - 950)).toBeLessThan(21);
});
