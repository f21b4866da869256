import { expect, test } from "@jest/globals";
import { classification } from "../../src/stats/inference/classification.js";
import { near } from "../support/near.js";

// The counts follow from the shares in the concert study's text. Intervals and p values are SciPy's binomtest.
test("the study's opera concert: accuracy 0.66 (0.55 to 0.75), sensitivity 0.86, specificity 0.26", () => {
  expect(
    classification({ truePositives: 56, falsePositives: 25, falseNegatives: 9, trueNegatives: 9 }),
  ).toEqual({
    accuracy: expect.closeTo(0.66),
    accuracyInterval: near({ lower: 0.5543693, upper: 0.7491181 }),
    noInformationRate: 65 / 99,
    pValue: near(0.5464516),
    sensitivity: expect.closeTo(0.86),
    specificity: expect.closeTo(0.26),
  });
});

test("its choir concert: accuracy 0.636, above the no-information rate of 0.535 at p < 0.02", () => {
  expect(
    classification({ truePositives: 37, falsePositives: 24, falseNegatives: 23, trueNegatives: 45 }),
  ).toEqual({
    accuracy: expect.closeTo(0.636, 3),
    accuracyInterval: near({ lower: 0.5463743, upper: 0.7185628 }),
    noInformationRate: expect.closeTo(0.535, 3),
    pValue: near(0.013198996),
    sensitivity: expect.closeTo(0.62),
    specificity: expect.closeTo(0.65),
  });
});

test("with one outcome only, the other's rate is null and nothing beats the no-information rate", () => {
  expect(
    classification({ truePositives: 5, falsePositives: 0, falseNegatives: 0, trueNegatives: 0 }),
  ).toEqual({
    accuracy: 1,
    accuracyInterval: { lower: near(0.025 ** (1 / 5)), upper: 1 },
    noInformationRate: 1,
    pValue: 1,
    sensitivity: 1,
    specificity: null,
  });
});
