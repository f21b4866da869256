import { beforeAll, describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { DROPPING } from "../../seeds/dropping.js";
import { simulateOneTrack, TRUTHS } from "../../seeds/one-track.js";
import { Random } from "../../src/runtime/random.js";
import { history } from "../support/rows.js";
import { useService } from "../support/service.js";
import { naivePoints } from "./naive-dropout.js";

const POINTS =
  "points { carried carriedInterval { lower upper } corrected correctedInterval { lower upper } }";

const eventsOf = (histories) => histories.flatMap(({ user, track, plays }) => history(user, track, plays));

/** Chances may be 0 or nearly so, where significant digits mean nothing. */
const toSevenPlaces = (expected) =>
  JSON.parse(JSON.stringify(expected), (_, value) =>
    typeof value === "number" ? expect.closeTo(value, 7) : value,
  );

describe("the carried and corrected curves", () => {
  const service = useService();

  const pointsOf = async (user, histories, range, fields) => {
    await service.addEvents(eventsOf(histories.map((plays, track) => ({ user, track: `t${track}`, plays }))));
    const data = await service.data(
      `{ user(id: "${user}") { exposureCurve(range: ${range}) { ${fields} } } }`,
    );
    return data.user.exposureCurve.points;
  };

  test("the carried curve takes in the histories that are not counted, even those of one play", async () => {
    // By hand. Play 1: 4 listens in 8. Play 2: 3 in 4 after a listen and 1 in 2 after a skip, each state with half
    // of the carried share. The line passes through both rates, so the chance is (3/4 + 1/2) / 2.
    const histories = ["LL", "LL", "LL", "LS", "SL", "SS", "S", "S"];
    expect(await pointsOf("ann", histories, "{first: 1, last: 2}", "points { probability carried }")).toEqual(
      toSevenPlaces([
        { probability: 4 / 6, carried: 1 / 2 },
        { probability: 4 / 6, carried: 5 / 8 },
      ]),
    );
  });

  test("the corrected curve gives back the skips after which people left", async () => {
    // By hand, at play 2. Of the histories with one listen so far, both SL are counted and one LS of two, so the
    // tilt is (2 * 2/4) / (1 * 2/4) = 2. With p = 3/4, p / (p + 2 (1 - p)) = 3/5.
    const histories = ["SLL", "SLS", "LSL", "LS", "LLL"];
    const [point] = await pointsOf("bob", histories, "{last: 3}", "points { probability corrected }");
    expect(point).toEqual(toSevenPlaces({ probability: 3 / 4, corrected: 3 / 5 }));
  });

  test("a single history has both curves, but no intervals", async () => {
    expect(await pointsOf("cy", ["LSL"], "{last: 3}", POINTS)).toEqual([
      { carried: 0, carriedInterval: null, corrected: 0, correctedInterval: null },
      { carried: 1, carriedInterval: null, corrected: 1, correctedInterval: null },
    ]);
  });

  test("any histories, in any order of arrival, give a naive calculation's figures on every kind of curve", async () => {
    const plays = fc.oneof(
      {
        weight: 4,
        arbitrary: fc.string({ unit: fc.constantFrom("L", "L", "S"), minLength: 1, maxLength: 9 }),
      },
      { weight: 1, arbitrary: fc.string({ unit: fc.constantFrom("L", "S"), minLength: 30, maxLength: 38 }) },
    );
    // Sizes on both sides of 10 users and of 20 clusters.
    const logs = fc.constantFrom([1, 30], [4, 3], [8, 8], [15, 2], [45, 2]).chain(([users, tracks]) =>
      fc.uniqueArray(fc.record({ user: fc.nat(users - 1), track: fc.nat(tracks - 1), plays }), {
        selector: ({ user, track }) => `${user} ${track}`,
        minLength: Math.ceil((users * tracks) / 2),
        maxLength: users * tracks,
      }),
    );
    const ranges = fc.record({
      first: fc.integer({ min: 1, max: 3 }),
      last: fc.constantFrom(3, 6, 8, 35),
      minExposures: fc.constantFrom(1, 4, 6, 33),
    });
    const query = `query ($range: ExposureRange, $tracks: TrackFilter, $user: ID!, $track: ID!) {
      exposureCurve(range: $range, tracks: $tracks) { ${POINTS} }
      exposureCurves(range: $range, tracks: $tracks, by: {field: TRACK}, first: 2) { label curve { ${POINTS} } }
      user(id: $user) { exposureCurve(range: $range) { ${POINTS} } }
      track(id: $track) { exposureCurve(range: $range) { ${POINTS} } } }`;
    let run = 0;
    const property = fc.asyncProperty(logs, ranges, async (log, range) => {
      run++;
      const histories = log.map(({ user, track, plays }) => ({
        user: `é${run}-${user}`,
        track: `t${run}-${track}`,
        plays,
      }));
      // Each write numbers its new ids in order, so several writes leave the keys out of order.
      for (const part of [0, 1, 2])
        await service.addEvents(eventsOf(histories.filter((_, index) => index % 3 === part)));
      const [{ user, track }] = histories;
      const tracks = { ids: [...new Set(histories.map(({ track }) => track))] };
      const data = await service.data(query, { range, tracks, user, track });
      const curveOf = (keep) => toSevenPlaces({ points: naivePoints(histories.filter(keep), range) });
      expect(data).toEqual({
        exposureCurve: curveOf(() => true),
        exposureCurves: data.exposureCurves.map(({ label }) => ({
          label,
          curve: curveOf((one) => one.track === label),
        })),
        user: { exposureCurve: curveOf((one) => one.user === user) },
        track: { exposureCurve: curveOf((one) => one.track === track) },
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test("the range's conditions on the first play hold for the uncounted histories too", async () => {
    await service.addEvents([
      ...["LL", "S"].flatMap((plays, track) => history("di", `t${track}`, plays, { context: "radio" })),
      ...history("di", "t2", "S", { context: "search" }),
    ]);
    const { user } = await service.data(
      `{ user(id: "di") { exposureCurve(range: {first: 1, last: 2, discoveredOn: "radio"}) { points { carried } } } }`,
    );
    expect(user.exposureCurve.points[0]).toEqual({ carried: 1 / 2 });
  });
});

describe("the shape, where people drop a track", () => {
  const service = useService();
  const peaked = (x) => 3 * TRUTHS.peaked(x);
  const TRACKS = {
    flat: { truth: TRUTHS.flat, dropping: DROPPING.afterLateSkip },
    // Those who skip in the middle of a history leave, so the rest seem to like the middle best.
    "false peak": {
      truth: TRUTHS.flat,
      dropping: ({ listened, exposure }) => (!listened && exposure > 8 && exposure < 20 ? 0.5 : 0),
    },
    fans: { truth: TRUTHS.flat, dropping: (play) => 2 * DROPPING.byTaste(play) },
    peaked: { truth: peaked, dropping: DROPPING.afterLateSkip },
  };
  const FIT = "fit { countedShape shape shapeNote peak peakInterval { lower } }";
  const fitOf = async (track, range = "{}") =>
    (await service.data(`{ track(id: "${track}") { exposureCurve(range: ${range}) { ${FIT} } } }`)).track
      .exposureCurve.fit;

  beforeAll(async () => {
    const random = new Random(1);
    const histories = Object.entries(TRACKS).flatMap(([track, options]) =>
      simulateOneTrack(random, { histories: 2500, ...options }).map((outcomes, user) => ({
        user: `u${user}`,
        track,
        plays: outcomes.map((listened) => (listened ? "L" : "S")).join(""),
      })),
    );
    await service.addEvents(eventsOf(histories));
  });

  test("a flat curve whose counted points rise has no shape, and says why", async () => {
    expect(await fitOf("flat")).toEqual({
      countedShape: "RISING",
      shape: "INCONCLUSIVE",
      shapeNote:
        "The counted histories alone show a rise, which is not confirmed by the carried curve or the corrected " +
        "curve. It may come from who drops a track and when, or the plays may be too few to tell.",
      peak: null,
      peakInterval: null,
    });
  });

  test("a false inverted U has no peak", async () => {
    expect(await fitOf("false peak")).toEqual({
      countedShape: "INVERTED_U",
      shape: "INCONCLUSIVE",
      shapeNote: expect.stringContaining("a rise and then a fall"),
      peak: null,
      peakInterval: null,
    });
  });

  test("a true inverted U stands, with no note", async () => {
    expect(await fitOf("peaked")).toMatchObject({ shape: "INVERTED_U", shapeNote: null });
  });

  test("with every history counted, the fans who stay do not make a flat curve rise", async () => {
    expect(await fitOf("fans", "{minExposures: 1}")).toMatchObject({
      countedShape: "RISING",
      shape: "INCONCLUSIVE",
      shapeNote: expect.stringContaining("the histories that last through the rise"),
    });
  });

  test("ordering by peak puts a false peak among the curves that have none", async () => {
    const { exposureCurves } = await service.data(
      "{ exposureCurves(by: {field: TRACK}, orderBy: PEAK) { label } }",
    );
    expect(exposureCurves.map(({ label }) => label)).toEqual(["peaked", "false peak", "fans", "flat"]);
  });
});
