import { expect, test } from "@jest/globals";
import { alternate, randomStart } from "../../src/metrics/recommend/alternate.js";
import { rankInWorkers } from "../../src/metrics/recommend/rank.js";
import { Random } from "../../src/runtime/random.js";
import { dot } from "../../src/stats/linear/dot.js";
import { transpose } from "../../src/stats/linear/sparse-rows.js";
import { near } from "../support/near.js";
import { sparse } from "../support/sparse.js";
import { denseSolution, rowsOf } from "./dense.js";

function randomWeights(seed, users, tracks, density) {
  const random = new Random(seed);
  return Array.from({ length: users }, () =>
    Array.from({ length: tracks }, () => (random.chance(density) ? random.exponential(3) : 0)),
  );
}

function fit(weights, settings) {
  const byUser = sparse(weights);
  return alternate({ byUser, byTrack: transpose(byUser, weights[0].length), meanWeight: 1 }, settings);
}

test.each([
  ["a small case, in which some users have no listen", 12, 7, 3, 0.25],
  ["a case with fewer entries in a row than factors", 20, 15, 9, 0.2],
  ["a case large enough to be split among threads", 150, 120, 64, 0.3],
])("the factors and the loss are those of dense solves in %s", async (_, users, tracks, factors, density) => {
  const weights = randomWeights(1, users, tracks, density);
  const model = { alpha: 2, regularization: 0.5 };
  const sweeps = factors < 10 ? 3 : 1;
  const start = new Float64Array(tracks * factors);
  randomStart({ vectors: start, factors, seed: 1 });
  let Y = rowsOf(start, factors);
  const losses = Array.from({ length: sweeps }, () => {
    const X = weights.map((row) => denseSolution(Y, row, model));
    Y = Y.map((_, track) =>
      denseSolution(
        X,
        weights.map((row) => row[track]),
        model,
      ),
    );
    const errors = weights.flatMap((row, user) =>
      row.map((weight, track) => (1 + 2 * weight) * (Number(weight > 0) - dot(X[user], Y[track])) ** 2),
    );
    return [...errors, ...[...X, ...Y].map((x) => 0.5 * dot(x, x))].reduce((a, b) => a + b);
  });
  const fitted = await fit(weights, { factors, sweeps, strength: 2, regularization: 0.5, seed: 1 });
  expect(fitted.losses).toEqual(near(losses, 9));
  expect(Math.max(...Y.flat().map((y, i) => Math.abs(y - fitted.tracks.vectors[i])))).toBeLessThan(1e-9);
});

test("the loss never rises, whatever the settings", async () => {
  const random = new Random(2);
  for (let seed = 0; seed < 20; seed++) {
    const { losses } = await fit(randomWeights(seed, 5 + random.below(30), 5 + random.below(30), 0.3), {
      factors: 1 + random.below(12),
      sweeps: 8,
      strength: 10 ** (4 * random.uniform() - 2),
      regularization: 10 ** (4 * random.uniform() - 3),
      seed,
    });
    expect(losses.filter((loss, sweep) => !(loss <= (losses[sweep - 1] ?? Infinity) * (1 + 1e-9)))).toEqual(
      [],
    );
  }
});

test("users ranked together in threads get what each gets alone", async () => {
  const settings = { factors: 40, sweeps: 1, strength: 2, regularization: 1, seed: 1 };
  const { tracks } = await fit(randomWeights(3, 40, 300, 0.2), settings);
  const tastes = Array.from({ length: 300 }, (_, track) => ({
    liked: [track],
    weights: [2],
    played: [track],
  }));
  const alone = await Promise.all(tastes.map((taste) => rankInWorkers(tracks, [taste], 5)));
  expect(JSON.stringify(await rankInWorkers(tracks, tastes, 5))).toBe(JSON.stringify(alone.flat()));
});
