import { beforeAll, describe, expect, test } from "@jest/globals";
import { near } from "../support/near.js";
import { DAY, history, MONDAY } from "../support/rows.js";
import { useService } from "../support/service.js";

const HISTORIES = {
  u0: "SSSLLLSSS",
  u1: "SSLLLLLSS SSSLLLSL",
  u2: "SLLLL SLSLLLLSS SLSLLLLLS SSLLLLLS SLLLL",
  u3: "LSLLLSLLL SLLLLLLL SLLLLLLL LLLLLLSSL",
  u4: "LLLLLLLS LSLLLLLL LLLLLLLLS LLLLL",
  u5: "SLSLLSLLS LSLLLLLSS LLLLLLSS LSSLLLSLS",
  u6: "SLLSLLLS",
  u7: "LLLSLLLS",
  u8: "SLSLSSLS SSLSLLLSS SLSSLSLS",
  u9: "LSLLLLLS LLSLLLLLS SLLLL LLLLLSSL",
  u10: "SSSLLSLSL",
  u11: "LLLLLLSLS LLLLLLLSL LLLLLLLSS LLLLL",
  u12: "LLLLLLLS LSLLLSLLL LLLLLLSLS LSLLLLLLL",
  u13: "LSLLLLLSS SSSLLLSS LLLLSSSSL SLSLLSLS SSLSSSSLS",
};

const COEFFICIENT = "{ estimate standardError pValue }";
const CURVE = `query ($users: UserFilter, $tracks: TrackFilter, $range: ExposureRange) {
  exposureCurve(users: $users, tracks: $tracks, range: $range) {
    users histories clusteredBy noFitReason
    points { exposure reached trials listens interval { lower upper } }
    fit { intercept ${COEFFICIENT} linear ${COEFFICIENT} quadratic ${COEFFICIENT} shape vertex peak peakInterval { lower upper } decline } } }`;
const EVERY_PLAY = { first: 1, last: 9, minExposures: 1 };

const service = useService();
const curve = async (variables) => (await service.data(CURVE, variables)).exposureCurve;

/** The curve of one new user with these histories. */
async function curveOf(id, histories, range = { first: 1, last: 100, minExposures: 1 }) {
  await service.addEvents(histories.flatMap((outcomes, track) => history(id, `other${track}`, outcomes)));
  return curve({ users: { ids: [id] }, range });
}

const users = { ids: Object.keys(HISTORIES) };

beforeAll(() =>
  service.addEvents(
    Object.entries(HISTORIES).flatMap(([user, histories]) =>
      histories
        .split(" ")
        .flatMap((outcomes, track) =>
          history(user, `t${track}`, outcomes, { start: MONDAY + track * DAY, context: `c${track % 2}` }),
        ),
    ),
  ),
);

// Expected values: statsmodels' Probit with cov_type="cluster", times G/(G-1), and its proportion_confint.
describe("against statsmodels", () => {
  test("from ten users, errors are clustered by user", async () => {
    const { points, ...rest } = await curve({ users, range: EVERY_PLAY });
    expect(rest).toEqual(
      near(
        {
          users: 14,
          histories: 43,
          clusteredBy: "USER",
          noFitReason: null,
          fit: {
            intercept: { estimate: -0.709819082, standardError: 0.361893632, pValue: 0.071609562 },
            linear: { estimate: 0.759823967, standardError: 0.1585494, pValue: 0.000351634 },
            quadratic: { estimate: -0.083952147, standardError: 0.01558756, pValue: 0.000124116 },
            shape: "INVERTED_U",
            vertex: 4.5253397,
            peak: 4.5253397,
            peakInterval: { lower: 4.116666316, upper: 4.934013082 },
            decline: 0.588092049,
          },
        },
        5,
      ),
    );
    expect([points[0], points[3], points[6], points[8]]).toEqual(
      near([
        {
          exposure: 1,
          reached: 43,
          trials: 43,
          listens: 23,
          interval: { lower: 0.29903898, upper: 0.75609758 },
        },
        {
          exposure: 4,
          reached: 43,
          trials: 43,
          listens: 38,
          interval: { lower: 0.69808783, upper: 0.9615093 },
        },
        {
          exposure: 7,
          reached: 38,
          trials: 38,
          listens: 27,
          interval: { lower: 0.53574565, upper: 0.83924973 },
        },
        {
          exposure: 9,
          reached: 22,
          trials: 22,
          listens: 7,
          interval: { lower: 0.14286162, upper: 0.566465 },
        },
      ]),
    );
  });

  test("under ten users, errors are clustered by history", async () => {
    expect(await curve({ users: { ids: ["u0", "u1", "u2"] }, range: EVERY_PLAY })).toMatchObject(
      near(
        {
          histories: 8,
          clusteredBy: "HISTORY",
          fit: {
            intercept: { estimate: -4.4462115, standardError: 0.837996051 },
            linear: { estimate: 2.490236548, standardError: 0.417819341 },
            quadratic: { estimate: -0.250013135, standardError: 0.045166614 },
            peakInterval: { lower: 4.632271582, upper: 5.328151307 },
          },
        },
        6,
      ),
    );
  });
});

test("by default the same histories count at every exposure, and `reached` says how many were left out", async () => {
  const { histories, points } = await curve({ users, range: { last: 9 } });
  expect(histories).toBe(22);
  expect(points.map(({ exposure, trials, reached }) => [exposure, trials, reached])).toEqual(
    [43, 43, 43, 43, 38, 38, 38, 22].map((reached, index) => [index + 2, 22, reached]),
  );
});

test("histories are selected by the time and the context of their first play", async () => {
  const count = async (more) => (await curve({ users, range: { ...EVERY_PLAY, ...more } })).histories;
  // Counted in HISTORIES: 14 users have a first track, 10 a second, 9 a third, 8 a fourth and 2 a fifth.
  expect(await count({ startedTo: new Date(MONDAY + DAY) })).toBe(14 + 10);
  expect(await count({ startedFrom: new Date(MONDAY + 3 * DAY) })).toBe(8 + 2);
  expect(await count({ discoveredOn: "c1" })).toBe(10 + 8);
});

test("a history longer than a word of bits keeps every play in its place", async () => {
  const outcomes = Array.from({ length: 70 }, (_, index) =>
    index % 3 === 0 || index === 31 ? "L" : "S",
  ).join("");
  const { points } = await curveOf("long", [outcomes]);
  expect(points.map(({ listens }) => (listens ? "L" : "S")).join("")).toBe(outcomes);
});

test("a single history has a fit but no errors, and so no shape", async () => {
  expect((await curveOf("single", ["SLSLLSLS"])).fit).toMatchObject({
    linear: { standardError: null, pValue: null },
    shape: "INCONCLUSIVE",
    peak: null,
  });
});

test("a level curve has no vertex and no shape", async () => {
  expect((await curveOf("level", ["LLLLL", "SSSSS", "LLLLL"])).fit).toMatchObject({
    vertex: null,
    shape: "INCONCLUSIVE",
  });
});

test.each([
  ["two points", ["LS", "SL"], "three points"],
  ["all listens", ["LLLL", "LLLL"], "Every play is a listen"],
  ["all skips", ["SSSS"], "Every play is a skip"],
  ["outcomes that a parabola separates", ["SLLLS", "SSLSS"], "no finite maximum"],
])("%s give no fit, and say why", async (name, histories, reason) => {
  expect(await curveOf(name, histories)).toMatchObject({
    fit: null,
    noFitReason: expect.stringContaining(reason),
  });
});

test.each([
  [{ first: 9, last: 3 }, "range.first is 9; expected 1 to range.last, which is 3"],
  [{ first: 0 }, "range.first is 0; expected 1 to range.last, which is 40"],
  [{ last: 1001 }, "range.last is 1001; expected 1 to 1000"],
  [{ minExposures: 0 }, "range.minExposures is 0; expected 1 or more"],
  [
    { discoveredOn: "a\0b" },
    'range.discoveredOn is "a\\u0000b"; expected text with no NUL character or lone surrogate',
  ],
])("the range %j is refused by name", async (range, message) => {
  expect(await service.error(CURVE, { range })).toEqual({ code: "BAD_USER_INPUT", message });
});
