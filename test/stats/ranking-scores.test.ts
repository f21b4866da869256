import { expect, test } from "@jest/globals";
import { ndcg, recall } from "../../src/stats/inference/ranking-scores.js";

const wanted = new Set([1, 3, 4]);

test("NDCG is scikit-learn's", () => {
  // ndcg_score([[0, 1, 0, 1, 1]], [[5, 4, 3, 2, 1]], k=4)
  expect(ndcg([0, 1, 2, 3, 4], wanted, 4)).toBeCloseTo(0.498189257466, 10);
});

test("a ranking that is all hits has an NDCG of 1, though it cannot recall everything", () => {
  expect([ndcg([4, 1, 3], wanted, 2), recall([4, 1, 3], wanted, 2)]).toEqual([1, 2 / 3]);
});
