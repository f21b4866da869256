import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { Random } from "../../src/runtime/random.js";
import { bestMixture } from "../../src/stats/clustering/best-mixture.js";
import { decay } from "../../src/stats/clustering/decay.js";
import { mixtureDensity } from "../../src/stats/clustering/gaussian-mixture.js";
import { meanRanks } from "../../src/stats/inference/mean-ranks.js";
import { near } from "../support/near.js";

const CHOICE = { fewest: 1, most: 9, addedVariance: 0.001, seed: 1 };
const RUNS = { seed: 1, numRuns: 50 };
const featureValues = fc.array(
  fc.integer({ min: 0, max: 1000 }).map((value) => value / 1000),
  { minLength: 1, maxLength: 150, size: "max" },
);

test("the components and the BIC are those of scikit-learn's GaussianMixture(reg_covar=0.001)", () => {
  const values = Array.from(
    { length: 90 },
    (_, i) => ((i * 37) % 100) / 400 + (i % 3 ? 0 : 0.45 + ((i * 11) % 17) / 60),
  );
  const components = [
    { weight: 0.66678412, mean: 0.12505837, variance: 0.00609423 },
    { weight: 0.33321588, mean: 0.71939823, variance: 0.01156261 },
  ];
  expect(bestMixture(values, CHOICE)).toEqual(near({ components, bic: -59.932808 }, 4));
});

test.each([1, 2, 3, 4, 5, 6, 7, 8, 9])("%i evenly spaced clumps get a component each", (k) => {
  const random = new Random(k);
  const values = Array.from({ length: 144 }, (_, i) => random.normal(i % k, 0.05));
  const means = bestMixture(values, CHOICE).components.map(({ mean }) => mean);
  expect(means).toEqual(Array.from({ length: k }, (_, mean) => expect.closeTo(mean, 1)));
});

test("identical values give one component with the added variance", () => {
  const bic = 2 * Math.log(20) + 20 * Math.log(2 * Math.PI * 0.001);
  expect(bestMixture(Array(20).fill(0.5), CHOICE)).toEqual(
    near({ components: [{ weight: 1, mean: 0.5, variance: 0.001 }], bic }),
  );
});

test("any values give a mixture with their mean, whose BIC follows from its density", () => {
  fc.assert(
    fc.property(featureValues, (values) => {
      const { components, bic } = bestMixture(values, CHOICE);
      const sum = (numbers) => numbers.reduce((a, b) => a + b);
      const logLikelihood = sum(values.map((x) => Math.log(mixtureDensity(components, x))));
      expect(sum(components.map(({ weight }) => weight))).toBeCloseTo(1, 9);
      expect(sum(components.map(({ weight, mean }) => weight * mean))).toBeCloseTo(
        sum(values) / values.length,
        3,
      );
      expect(bic).toBeCloseTo((3 * components.length - 1) * Math.log(values.length) - 2 * logLikelihood, 3);
    }),
    RUNS,
  );
});

test("the order of the values does not matter", () => {
  fc.assert(
    fc.property(featureValues, (values) => {
      expect(bestMixture(values.toReversed(), CHOICE)).toEqual(bestMixture(values, CHOICE));
    }),
    RUNS,
  );
});

test("the fast exponential is within 3e-9 of Math.exp", () => {
  const errors = Array.from({ length: 10_000 }, (_, i) => Math.abs(decay(i * 0.003) - Math.exp(-i * 0.003)));
  expect(Math.max(...errors)).toBeLessThan(3e-9);
});

test("a mean rank counts the higher values, and half of the equal ones", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -3, max: 6 })), (values) => {
      const count = (passes) => values.filter(passes).length;
      const expected = values.map((x) => count((y) => y > x) + (count((y) => y === x) + 1) / 2);
      expect([...meanRanks(Float64Array.from(values))]).toEqual(expected);
    }),
    RUNS,
  );
});
