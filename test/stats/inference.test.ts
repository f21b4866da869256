import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { BitTally } from "../../src/runtime/collections/bit-tally.js";
import { compareMeans } from "../../src/stats/inference/compare-means.js";
import { goodnessOfFit } from "../../src/stats/inference/goodness-of-fit.js";
import { holm } from "../../src/stats/inference/holm.js";
import { Moments } from "../../src/stats/inference/moments.js";
import { sequentialPValue, sequentialWidth } from "../../src/stats/inference/sequential.js";
import { isSeparated } from "../../src/stats/regression/is-separated.js";
import { shapley } from "../../src/stats/trees/shapley.js";
import { near } from "../support/near.js";

const SEEDED = { seed: 1 };

test("Holm's correction matches statsmodels' multipletests, and passes over a missing p", () => {
  expect(holm([0.01, 0.04, 0.03, 0.5])).toEqual(near([0.04, 0.09, 0.09, 0.5]));
  expect(holm([0.04, NaN])).toEqual([0.04, NaN]);
});

test("the chi-squared test matches SciPy's chisquare, far into the tail", () => {
  expect([goodnessOfFit([447, 253], [1, 1]), goodnessOfFit([60, 25, 15], [2, 1, 1])]).toEqual(
    near([2.258803014e-13, 0.049787068]),
  );
  expect(goodnessOfFit([5, 1], [1, 0])).toBe(0);
});

test("on an unequal split, the standard error is the pooled one if that is larger", () => {
  // By hand: s² is 100 for 90 users and 1 for 10, so the pooled variance is 8909 / 98.
  const { standardError } = compareMeans(
    { n: 90, mean: 5, variance: 100 / 90 },
    { n: 10, mean: 1, variance: 1 / 10 },
  );
  expect(standardError).toBeCloseTo(Math.sqrt((8909 / 98) * (1 / 90 + 1 / 10)), 10);
});

test("the sequential p is 0.05 exactly at the end of the sequential interval, which is wider than the t interval", () => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 1e8 }), (n) => {
      expect(sequentialPValue(sequentialWidth(n), n)).toBeCloseTo(0.05, 10);
      expect(sequentialWidth(n)).toBeGreaterThan(1.96);
    }),
    SEEDED,
  );
});

test("running moments equal those of two passes, however far the values are from 0", () => {
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 0, max: 50 }), { minLength: 2 }),
      fc.constantFrom(0, 1e9),
      (values, offset) => {
        const moments = new Moments();
        for (const value of values) moments.add(value + offset);
        const mean = values.reduce((sum, value) => sum + value) / values.length;
        const variance =
          values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1) / values.length;
        expect(moments.mean()).toEqual(near({ n: values.length, mean: mean + offset, variance }, 9));
      },
    ),
    SEEDED,
  );
});

test("a tally of bits equals counting them one by one", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(1), fc.integer(), fc.nat(5))), (adds) => {
      const tally = new BitTally(64);
      const expected = new Float64Array(64);
      for (const [word, bits, weight] of adds) {
        tally.add(word, bits, weight);
        for (let bit = 0; bit < 32; bit++) expected[32 * word + bit] += ((bits >> bit) & 1) * weight;
      }
      expect(tally.totals()).toEqual(expected);
    }),
    SEEDED,
  );
});

test("outcomes are separated exactly when a search finds a parabola that separates them", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(2), { minLength: 3, maxLength: 7 }), (successes) => {
      const roots = Array.from({ length: 2 * successes.length + 1 }, (_, half) => (half - 1) / 2);
      const separates = (q) =>
        successes.every((count, x) => (count === 1 ? q(x) === 0 : (count - 1) * q(x) >= 0));
      const found = [1, -1].some((sign) =>
        roots.some((a) => roots.some((b) => separates((x) => sign * (x - a) * (x - b)))),
      );
      expect(
        isSeparated(
          successes.map((count) => ({ successes: count, trials: 2 })),
          2,
        ),
      ).toBe(found);
    }),
    { ...SEEDED, numRuns: 500 },
  );
});

test("the Shapley values of the glove game are the textbook 2/3, 1/6 and 1/6", () => {
  expect(shapley(3, (players) => Number(players & 1 && players & 6 ? 1 : 0))).toEqual(
    near({ base: 0, shares: [2 / 3, 1 / 6, 1 / 6] }),
  );
});
