import { expect, test } from "@jest/globals";
import { heterogeneityRates, unequalParts } from "../../bench/heterogeneity-rates.js";
import { testEqualDifferences, testEqualLifts } from "../../src/stats/inference/heterogeneity.js";
import { near } from "../support/near.js";

/** 1,000 users a side, from each side's mean and the variance of that mean. */
const part = (...sides) => sides.map(([mean, variance]) => ({ n: 1000, mean, variance }));
const PARTS = [part([2, 0.01], [2.2, 0.02]), part([5, 0.04], [6.5, 0.06]), part([10, 0.25], [10.5, 0.25])];

test("Cochran's Q matches a hand calculation, and its p match SciPy's", () => {
  // The differences 0.2, 1.5 and 0.5 weigh 100/3, 10 and 2. Their mean is 0.5, so Q = 3 + 10 + 0.
  // The p are from chi2.sf, and from integrating the normal mixture's likelihood ratio with quad.
  expect(testEqualDifferences(PARTS)).toEqual(
    near({ q: 13, degrees: 2, fixed: 0.001503439193, sequential: 0.02676586213 }),
  );
});

test("the statistic for lifts matches SciPy's minimize_scalar", () => {
  expect(testEqualLifts(PARTS)).toMatchObject(near({ q: 6.680977042, degrees: 2, fixed: 0.03541965025 }));
});

test("a lift is tested where the treated users fall to 0, in one part or in all", () => {
  const [unharmed, lost] = [part([2, 0.01], [2, 0.01]), part([2, 0.01], [0, 0])];
  expect(testEqualLifts([unharmed, lost]).fixed).toBeLessThan(1e-9);
  expect(testEqualLifts([lost, part([7, 0.01], [0, 0])]).q).toBeCloseTo(0);
});

const smaller = (parts) => parts.map((one) => ({ ...one, users: Math.max(250, one.users / 4) }));

test("on simulated skewed counts, one lift raises no alarm though its differences do, looking daily", () => {
  const parts = smaller(unequalParts(0.3));
  expect(Math.max(...heterogeneityRates(40, { parts }).daily)).toBeLessThanOrEqual(0.05);
  expect(heterogeneityRates(10, { parts, scale: "DIFFERENCE" }).daily[1]).toBeGreaterThan(0.5);
}, 120_000);

test("a simulated lift in one part alone is found after CUPED", () => {
  expect(heterogeneityRates(10, { parts: smaller(unequalParts(0, 1)) }).daily[1]).toBeGreaterThanOrEqual(0.8);
}, 120_000);
