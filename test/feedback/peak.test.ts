import { expect, test } from "@jest/globals";
import { COLUMN, COLUMNS } from "../../src/metrics/forecast/predictors.js";
import { TrackInterest } from "../../src/metrics/forecast/track-interest.js";

// With a horizon of 40, r = plays / 20 - 1, and the curve is a r + b r² + c ln(1 + r).
test.each([
  ["a parabola peaks at its vertex, after 10 plays", [-1, -1, 0], 11],
  ["a curve that only falls peaks at once", [-1, 0, 0], 2],
  ["a curve that only rises has no peak", [1, 0, 0], null],
  ["a curve that is all but flat has no peak", [-0.02, -0.02, 0], null],
  // Its slope, 1 - 2 r - 1 / (1 + r), is 0 at r = -0.5 and at r = 0. It starts at 1.14, and is 0 there.
  ["a rise and fall after a first dip is a peak, though the start is higher", [1, -1, -1], 21],
])("%s", (_, terms, peak) => {
  const coefficients = Array(COLUMNS)
    .fill(0)
    .toSpliced(COLUMN.repeats, 3, ...terms);
  const model: any = { coefficients, horizon: 40, listenRate: 0.8, trackTerms: {} };
  const interest = new TrackInterest(model, "a track");
  expect(interest.peak(24)).toBe(peak);
  expect([10, 11].map((plays) => interest.stage(plays, 24) === "PAST_PEAK")).toEqual(
    [10, 11].map((plays) => peak !== null && plays >= peak),
  );
});
