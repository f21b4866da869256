import { expect, test } from "@jest/globals";
import { judgeHistories } from "../../bench/shape-rates.js";
import { parseRange } from "../../src/metrics/exposure/range.js";
import { Random } from "../../src/runtime/random.js";
import { Phi } from "../../src/stats/regression/probit.js";

const RUNS = 400;
const LAST = 20;

/** Users differ so much that their plays are strongly correlated. The curve over all users is Φ(planted). */
function simulate(seed, planted) {
  const random = new Random(seed);
  const histories = [];
  for (let user = 1; user <= 120; user++) {
    const readiness = random.normal();
    const listens = (_, index) => planted(index + 1) * Math.SQRT2 + readiness > random.normal();
    for (let left = 1 + random.below(6); left > 0; left--)
      histories.push([user, Array.from({ length: LAST }, listens)]);
  }
  return judgeHistories(histories, parseRange({ first: 1, last: LAST }));
}

const runs = (planted) => Promise.all(Array.from({ length: RUNS }, (_, seed) => simulate(seed, planted)));
const share = (curves, holds) => curves.filter(holds).length / curves.length;
const covers = ({ lower, upper }, truth) => lower <= truth && truth <= upper;

test("intervals cover the planted curve about 95% of the time, though each user's plays are correlated", async () => {
  const planted = (x) => 0.1 + 0.1 * x - 0.005 * x * x;
  const curves = await runs(planted);
  const coverages = [
    ...[1, 10, 20].map((x) => share(curves, ({ points }) => covers(points[x - 1].interval, Phi(planted(x))))),
    share(
      curves,
      ({ fit: { intercept } }) => Math.abs(intercept.estimate - 0.1) < 1.98 * intercept.standardError,
    ),
    share(curves, ({ fit, shape }) => shape === "INVERTED_U" && covers(fit.vertexInterval, 10)),
  ];
  // Three binomial standard errors of 400 runs, either side of 0.95.
  for (const coverage of coverages) expect(Math.abs(coverage - 0.95)).toBeLessThan(0.033);
});

test("a curve that is flat and then falls is not called an inverted U, though its parabola is one", async () => {
  const curves = await runs((x) => 0.8 - 0.09 * Math.max(0, x - 12));
  expect(share(curves, ({ fit }) => fit.quadratic.estimate < 0 && fit.vertex > 1)).toBeGreaterThan(0.95);
  expect(share(curves, ({ shape }) => shape === "INVERTED_U")).toBeLessThan(0.05);
});

test.each([
  ["RISING", (x) => 0.03 * x],
  ["FALLING", (x) => -0.03 * x],
  ["U_SHAPED", (x) => 0.008 * (x - 10) ** 2],
])("a planted curve is called %s", async (shape, planted) => {
  expect(await simulate(1, planted)).toMatchObject({ shape });
});
