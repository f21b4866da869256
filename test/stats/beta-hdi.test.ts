import { expect, test } from "@jest/globals";
import betaCdf from "@stdlib/stats-base-dists-beta-cdf";
import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";
import fc from "fast-check";
import { betaHdi } from "../../src/stats/inference/beta-hdi.js";
import { near } from "../support/near.js";

// SciPy: brentq on the difference of beta.logpdf at beta.ppf(q) and beta.ppf(q + 0.95).
test.each([
  [3, 4, 0.104831113818, 0.761293880334],
  [2, 40, 0.001175534202, 0.111143866911],
  [50_000, 15_000, 0.765989523161, 0.772467368195],
  [1.5, 1e6, 1.57967666365e-9, 3.90840864066e-6],
])("the interval of Beta(%d, %d) is SciPy's", (a, b, lower, upper) => {
  expect(betaHdi(a, b)).toEqual(near({ lower, upper }));
});

test("a density that only falls, or only rises, has its interval at the edge", () => {
  // Beta(1, 2) has the distribution function 1 - (1 - x)².
  expect(betaHdi(1, 2)).toEqual(near({ lower: 0, upper: 1 - Math.sqrt(0.05) }));
  expect(betaHdi(2, 1)).toEqual(near({ lower: Math.sqrt(0.05), upper: 1 }));
});

test("any interval holds 95%, and no other that does is shorter", () => {
  const shape = fc.integer({ min: -4000, max: 6000 }).map((power) => 1 + 10 ** (power / 1000));
  fc.assert(
    fc.property(shape, shape, fc.integer({ min: 0, max: 50 }), (a, b, thousandths) => {
      const { lower, upper } = betaHdi(a, b);
      expect(betaCdf(upper, a, b) - betaCdf(lower, a, b)).toBeCloseTo(0.95, 7);
      const other = betaQuantile((950 + thousandths) / 1000, a, b) - betaQuantile(thousandths / 1000, a, b);
      expect(upper - lower).toBeLessThanOrEqual(other * (1 + 1e-7));
    }),
    { seed: 1, numRuns: 500 },
  );
});
