import { beforeAll, expect, test } from "@jest/globals";
import { simulateHabits } from "../../seeds/habits.js";
import { simulateRepeats } from "../../seeds/repeats.js";
import { FORECASTS } from "../../src/metrics/forecast/model.js";
import { COLUMN } from "../../src/metrics/forecast/predictors.js";
import { repeatPlays } from "../../src/metrics/forecast/repeat-plays.js";
import { chanceOfRow } from "../../src/metrics/forecast/terms.js";
import { readTimedLog } from "../../src/metrics/play-log/read-timed-log.js";
import { reprise } from "../support/command.js";
import { near } from "../support/near.js";
import { action, DAY, history, HOUR, play } from "../support/rows.js";
import { askerWith } from "../support/public-key.js";
import { useService } from "../support/service.js";
import { inAnotherOrder, withLog } from "./with-log.js";

const FIT = `mutation { model: fitForecast {
  plays horizon holdout { from plays logLoss improvement baselines { overallRate exposureCurve historyRate }
                          calibration { predicted observed plays } } } }`;

const service = useService();
const events = [...simulateHabits({ size: 800, seed: 2 }).events()];
const END = DAY * Math.ceil(events.reduce((last, { timestamp }) => Math.max(last, timestamp), 0) / DAY);
const isListen = ({ msPlayed }) => msPlayed >= 30_000;

/** A play a day, the last of them `daysAgo` before the end of the log. */
const daily = (user, track, outcomes, daysAgo = 1) =>
  [...outcomes].map((outcome, index) =>
    play(user, track, END - (daysAgo + outcomes.length - 1 - index) * DAY, { listened: outcome === "L" }),
  );

const forecast = async (user, track, fields, more = "") =>
  (await service.data(`{ user(id: "${user}") { forecast(track: "${track}" ${more}) { ${fields} } } }`)).user
    .forecast;

let model;

beforeAll(async () => {
  await service.addEvents(events);
  ({ model } = await service.data(FIT));
  await service.addEvents([
    ...daily("ann", "fresh", "LLL"),
    ...daily("ann", "worn", "L".repeat(30)),
    ...daily("ann", "tiring", "L".repeat(24)),
    ...daily("ann", "rested", "L".repeat(20), 40),
    ...daily("ann", "disliked", "LLLLL" + "S".repeat(25), 40),
    action("save", "ann", "saved", END - 1),
  ]);
});

test("the forecast beats every baseline on held-out plays, and is calibrated", () => {
  const { logLoss, baselines, improvement, calibration } = model.holdout;
  expect(improvement).toBeCloseTo(1 - logLoss / Math.min(...Object.values<number>(baselines)), 12);
  expect(improvement).toBeGreaterThan(0.03);
  for (const { predicted, observed, plays } of calibration)
    expect(Math.abs(observed - predicted)).toBeLessThan(4 * Math.sqrt((predicted * (1 - predicted)) / plays));
});

test("the held-out plays are the repeats in the last 15%, and the overall rate is that of the repeats before", () => {
  const from = events.map(({ timestamp }) => timestamp).sort((a, b) => a - b)[
    Math.floor(0.85 * events.length)
  ];
  const repeats = events.filter(({ context }) => context === "library");
  const mean = (values) => values.reduce((a, b) => a + b) / values.length;
  const rate = mean(repeats.filter(({ timestamp }) => timestamp < from).map(isListen));
  const losses = repeats
    .filter(({ timestamp }) => timestamp >= from)
    .map((one) => -Math.log(isListen(one) ? rate : 1 - rate));
  expect(model).toMatchObject({
    plays: repeats.length,
    holdout: {
      from: new Date(from).toISOString(),
      plays: losses.length,
      baselines: { overallRate: near(mean(losses)) },
    },
  });
});

test("a play's predictors do not change with its own outcome, or with any later play's", async () => {
  const cut = END - 30 * DAY;
  const early = events.slice(0, 3000);
  const rowsUpTo = (log) =>
    withLog([log], async ({ store }) => {
      const timed: any = await store.read((reader) => readTimedLog(reader, { mostPlays: 1e6, seed: 1 }));
      const { predictors, times } = repeatPlays(timed.log, { listenRate: 0.7, horizon: 30 });
      const valuesOf = (row) => [
        ...predictors.values.subarray(predictors.starts[row], predictors.starts[row + 1]),
      ];
      return [...times.keys()].filter((row) => times[row] <= time).map(valuesOf);
    });
  const time = early.find(({ timestamp, context }) => timestamp > cut && context === "library").timestamp;
  const flipped = early.map((event) =>
    event.timestamp < time ? event : { ...event, listened: !isListen(event) },
  );
  const rows = await rowsUpTo(early);
  expect(rows.length).toBeGreaterThan(1000);
  expect(await rowsUpTo(flipped)).toEqual(rows);
});

test("the same log in another order gives the same model", async () => {
  expect(await withLog(inAnotherOrder(events), (twin) => twin.data(FIT))).toEqual({ model });
});

test("the planted rise and fall is found where it is", async () => {
  const [fresh, worn] = await Promise.all(
    ["fresh", "worn"].map((track) => forecast("ann", track, "stage peakExposure wear spacingHours")),
  );
  expect([fresh.stage, worn.stage, worn.spacingHours]).toEqual(["BEFORE_PEAK", "PAST_PEAK", 24]);
  expect([Math.sign(fresh.wear), Math.sign(worn.wear)]).toEqual([-1, 1]);
  // Two plays in three are listens, so daily plays bring B to the planted 0.9 at exposure 20.
  expect(Math.abs(worn.peakExposure - 20)).toBeLessThanOrEqual(3);
});

test("tracks get their own curves: late on, new releases were planted to fall six times as fast as classics", () =>
  withLog([[...simulateRepeats({ size: 1000, seed: 4, swing: 5 }).events()]], async (repeats) => {
    await repeats.data(FIT);
    await repeats.addEvents(["t000", "t057"].flatMap((track) => daily("ann", track, "LLLS".repeat(7))));
    const { user } = await repeats.data(`{ user(id: "ann") {
      classic: forecast(track: "t000") { wear } release: forecast(track: "t057") { wear } } }`);
    expect(user.release.wear - user.classic.wear).toBeGreaterThan(0.02);
  }));

test("the planted habit is found: a gap of one day beats one of two", async () => {
  const [day, longer] = await Promise.all(
    [24, 48].map((hours) => forecast("ann", "fresh", "chance", `spacingHours: ${hours}`)),
  );
  expect(day.chance - longer.chance).toBeGreaterThan(0.05);
});

test("familiarity is the sum of the listens' traces at the next play", async () => {
  expect(await forecast("ann", "fresh", "exposures listens familiarity", "spacingHours: 30")).toEqual(
    near({
      exposures: 3,
      listens: 3,
      familiarity: [30, 54, 78].reduce((sum, hours) => sum + (hours + 24) ** -0.5, 0),
    }),
  );
});

test("a rest gives the chance of a play that much later", async () => {
  const now = await forecast("ann", "worn", "chance rest(days: 9) { chance change }");
  const later = await forecast("ann", "worn", "chance", "spacingHours: 240");
  expect(now.rest).toEqual(near({ chance: later.chance, change: later.chance - now.chance }));
});

test("the lists hold the tracks that are wearing out and those that have rested, and no others", async () => {
  const { user } = await service.data(
    `{ user(id: "ann") { wearingOut { wear track { id } } readyToReturn { track { id } } } }`,
  );
  expect(user.wearingOut.map(({ track }) => track.id).sort()).toEqual(["tiring", "worn"]);
  expect(user.wearingOut[0].wear).toBeGreaterThan(user.wearingOut[1].wear);
  expect(user.readyToReturn).toEqual([{ track: { id: "rested" } }]);
});

test.each(["saved", "h000", "no such track", "constructor"])(
  "a track never played has no forecast: %s",
  async (track) => {
    expect(await forecast("ann", track, "chance")).toBeNull();
  },
);

test("a track's share counts those who listened and still play it, each at their own stage", async () => {
  await service.addEvents([
    ...daily("bob", "worn", "LL"),
    ...daily("cat", "worn", "L".repeat(25), 28),
    ...daily("gone", "worn", "L".repeat(25), 29),
    ...daily("never", "worn", "SSS"),
  ]);
  const data = await service.data(
    `{ tracks(filter: {ids: ["rested", "worn"]}) { nodes { wearOut { activeListeners pastPeak share } } } }`,
  );
  expect(data.tracks.nodes.map((track) => track.wearOut)).toEqual([
    { activeListeners: 0, pastPeak: 0, share: null },
    { activeListeners: 3, pastPeak: 2, share: 2 / 3 },
  ]);
});

test("a public key gets no share of too few users", async () => {
  await service.addTracks([{ id: "worn", title: "Worn" }]);
  const ask = await askerWith(service, "aggregates");
  const share = "wearOut { hidden activeListeners share }";
  expect(
    (await ask(`{ rare: track(id: "worn") { ${share} } common: track(id: "h000") { ${share} } }`)).data,
  ).toMatchObject({
    rare: { wearOut: { hidden: true, activeListeners: null, share: null } },
    common: { wearOut: { hidden: false, share: expect.any(Number) } },
  });
});

test("coming plays get the mean, over their outcomes, of what the fitted model says once they have happened", async () => {
  const before = (user) => daily(user, "h000", "LSLLL", 2);
  await service.addEvents(before("dan"));
  const { comingPlays } = await forecast(
    "dan",
    "h000",
    "comingPlays(first: 30) { exposure at chance }",
    "spacingHours: 48",
  );
  expect(comingPlays[29]).toMatchObject({ exposure: 35, at: new Date(END + 58 * DAY).toISOString() });

  // A user's receptiveness is held still in a forecast, so here the first coming play's is given to the second.
  const stored: any = await service.store.read((reader) => FORECASTS.require(reader, null));
  const terms = { coefficients: stored.coefficients, tracks: new Map([[0, stored.trackTerms.h000]]) };
  const [ifListened, ifSkipped] = await Promise.all(
    [true, false].map((listened) =>
      withLog(
        [[...before("dan"), play("dan", "h000", END, { listened }), play("dan", "h000", END + 48 * HOUR)]],
        async ({ store }) => {
          const { log }: any = await store.read((reader) =>
            readTimedLog(reader, { mostPlays: 1000, seed: 1 }),
          );
          const table = repeatPlays(log, stored);
          const { values, starts } = table.predictors;
          values[starts[5] + COLUMN.receptiveness] = values[starts[4] + COLUMN.receptiveness];
          return [4, 5].map((row) => chanceOfRow(table, terms, row));
        },
      ),
    ),
  );
  const [first] = ifListened;
  expect(comingPlays.slice(0, 2).map(({ chance }) => chance)).toEqual(
    near([first, first * ifListened[1] + (1 - first) * ifSkipped[1]]),
  );
});

test.each([
  [`forecast(track: "worn", spacingHours: 0) { chance }`, "spacingHours is 0; expected 0.05 to 8760"],
  [`forecast(track: "worn") { rest(days: -1) { chance } }`, "days is -1; expected 0 to 730"],
  [`forecast(track: "worn") { comingPlays(first: 51) { chance } }`, "first is 51; expected 1 to 50"],
  ["wearingOut(first: 101) { chance }", "first is 101; expected 1 to 100"],
])("%s is refused", async (field, message) => {
  expect(await service.error(`{ user(id: "ann") { ${field} } }`)).toEqual({
    code: "BAD_USER_INPUT",
    message,
  });
});

test("an empty log, and one without skips, give no model, and asking for it names the command", () =>
  withLog([], async (small) => {
    expect(await small.error(FIT)).toMatchObject({ code: "NOT_ENOUGH_DATA" });
    await small.addEvents(history("ann", "a", "L".repeat(200)));
    expect(await small.error(FIT)).toEqual({
      code: "NOT_ENOUGH_DATA",
      message: expect.stringContaining("there are 169, 0 and 30."),
    });
    expect(await small.error(`{ user(id: "ann") { wearingOut { chance } } }`)).toEqual({
      code: "MODEL_NOT_FITTED",
      message: "There is no fitted forecast model. Fit one with: reprise fit forecast",
    });
  }));

test("the command fits a sample of whole users, and prints its score", async () => {
  const { stdout } = await reprise(["fit", "forecast", "--most-plays", "10000"], {
    env: { DATABASE_URL: service.database.url },
  });
  const { forecastModel } = await service.data("{ forecastModel { version plays holdout { logLoss } } }");
  await service.store.write((writer) => writer.run("delete from models where version > 1"));
  expect(forecastModel.version).toBe(2);
  expect(forecastModel.plays).toBeLessThan(10_000);
  expect(stdout).toContain(`forecast        ${forecastModel.holdout.logLoss.toFixed(4)}`);
});
