import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { Random } from "../../src/runtime/random.js";
import { kMeans } from "../../src/stats/clustering/k-means.js";
import { silhouette } from "../../src/stats/clustering/silhouette.js";
import { bestTreeCount, boost } from "../../src/stats/trees/boost.js";
import { expectedPredictions } from "../../src/stats/trees/expected-predictions.js";
import { compile } from "../../src/stats/trees/forest.js";

function table(seed, rows, truth) {
  const random = new Random(seed);
  const data = Array.from({ length: rows }, () => [
    random.normal(),
    random.chance(0.3) ? NaN : random.normal(),
    random.below(4),
  ]);
  return {
    data,
    features: Float64Array.from(data.flat()),
    columns: 3,
    targets: Float64Array.from(data, (row) => truth(row) + random.normal(0, 0.3)),
  };
}

test("k-means on a line finds the best of all divisions, with weights counting as repeats", () => {
  fc.assert(
    fc.property(
      fc.uniqueArray(fc.tuple(fc.nat(100), fc.integer({ min: 1, max: 9 })), {
        minLength: 2,
        maxLength: 6,
        selector: ([x]) => x,
      }),
      (pairs) => {
        const values = pairs.flatMap(([x, weight]) => Array(weight).fill(x)).sort((a, b) => a - b);
        const spread = (part) =>
          part.reduce((sum, x) => sum + x * x, 0) - part.reduce((sum, x) => sum + x, 0) ** 2 / part.length;
        const best = Math.min(
          ...values
            .slice(1)
            .map((_, cut) => spread(values.slice(0, cut + 1)) + spread(values.slice(cut + 1))),
        );
        const [points, weights] = [0, 1].map((field) => Float64Array.from(pairs, (pair) => pair[field]));
        expect(kMeans({ points, weights, dimensions: 1, k: 2, seed: 1 }).inertia).toBeCloseTo(best, 6);
      },
    ),
    { seed: 1, numRuns: 50 },
  );
});

test("the silhouette matches scikit-learn's silhouette_score", () => {
  const points = Float64Array.of(0, 0, 0, 1, 1, 0, 5, 5, 6, 5, 9, 0);
  expect(silhouette(points, 2, Int32Array.of(0, 0, 0, 1, 1, 2), [0, 1, 2, 3, 4, 5])).toBeCloseTo(
    0.6969045984,
    9,
  );
});

test("boosted trees come near the noise on a planted interaction in which being missing matters", () => {
  const truth = ([a, b, c]) => (Number.isNaN(b) ? 2 : Math.sign(b)) + (c > 1 ? a : 0);
  const [training, stopping, fresh] = [table(1, 4000, truth), table(2, 1000, truth), table(3, 1000, truth)];
  const forest = JSON.parse(JSON.stringify(boost(training, bestTreeCount(training, stopping, 1), 1)));
  const predict = compile(forest, 3);
  const squares = fresh.data.reduce((sum, row, index) => sum + (predict(row) - fresh.targets[index]) ** 2, 0);

  // The noise alone gives 0.3, and the mean 1.4.
  expect(Math.sqrt(squares / 1000)).toBeLessThan(0.34);
  for (const row of fresh.data.slice(0, 20))
    expect(expectedPredictions(forest, row, [0, 1, 1], 2)[0b11]).toBeCloseTo(predict(row), 10);
  const meanPrediction = training.data.reduce((sum, row) => sum + predict(row), 0) / 4000;
  expect(expectedPredictions(forest, fresh.data[0], [0, 1, 1], 2)[0b00]).toBeCloseTo(meanPrediction, 10);
});

test("early stopping keeps next to no trees for pure noise", () => {
  expect(
    bestTreeCount(
      table(1, 2000, () => 0),
      table(2, 2000, () => 0),
      1,
    ),
  ).toBeLessThan(10);
});
