import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { reprise, useFolders } from "../support/command.js";
import { dailyUsers } from "../support/daily-users.js";
import { range } from "../support/range.js";
import { DAY, HOUR, MONDAY, play, WEEK } from "../support/rows.js";
import { Service } from "../support/service.js";

let service;
beforeEach(async () => (service = await new Service().start()));
afterEach(() => service.stop());

const isoDay = (day) => new Date(MONDAY + day * DAY).toISOString().slice(0, 10);
const isoTime = (day) => new Date(MONDAY + day * DAY).toISOString();
const span = (first, last) => ({ from: isoDay(first), to: isoDay(last) });
const coverage = async (on = service) =>
  (await on.data("{ overview { coveredDays { from to } logEnd declaredEnd settledFrom } }")).overview;
const weeks = async (field, last) =>
  (
    await service.data(
      `{ trend(metric: {metric: LISTENS}, from: "${isoDay(0)}", to: "${isoDay(7 * last)}") { ${field} } }`,
    )
  ).trend.map((point) => point[field]);

describe("covered days", () => {
  test("an empty log covers nothing", async () => {
    expect(await coverage()).toEqual({ coveredDays: [], logEnd: null, declaredEnd: null, settledFrom: null });
  });

  test("a gap leaves its week incomplete, and out of every baseline", async () => {
    await service.addEvents([...dailyUsers(40, [...range(0, 15), ...range(18, 35)]), ...dailyUsers(3, [16])]);
    // By hand: 15 covered days come before the gap, and the 28th is day 30.
    expect(await coverage()).toEqual({
      coveredDays: [span(0, 14), span(18, 34)],
      logEnd: isoTime(35),
      declaredEnd: null,
      settledFrom: isoDay(31),
    });
    expect(await weeks("complete", 5)).toEqual([true, true, false, true, true, false]);
    const { user } = await service.data(
      `{ user(id: "daily0") { weeks { normalized(signal: LISTENS) { baseline { mean weeks } zScore } } } }`,
    );
    expect(user.weeks.slice(2).map(({ normalized }) => normalized)).toEqual([
      { baseline: { mean: 7, weeks: 2 }, zScore: null },
      { baseline: { mean: 7, weeks: 2 }, zScore: 0 },
      { baseline: { mean: 7, weeks: 3 }, zScore: 0 },
    ]);
  });

  test("a day is covered from a tenth of its usual users", async () => {
    await service.addEvents([...dailyUsers(40, [...range(0, 15), ...range(16, 28)]), ...dailyUsers(4, [15])]);
    expect((await coverage()).coveredDays).toEqual([span(0, 27)]);
    await service.data(`mutation { eraseUser(id: "daily3") }`);
    expect((await coverage()).coveredDays).toEqual([span(0, 14), span(16, 27)]);
  });

  test("a last day that lacks its evening is not covered until the evening comes", async () => {
    const events = dailyUsers(96, range(0, 21));
    const isEarly = ({ timestamp }) => timestamp < MONDAY + 20 * DAY + 17 * HOUR;
    await service.addEvents(events.filter(isEarly));
    expect([(await coverage()).logEnd, await weeks("complete", 2)]).toEqual([
      isoTime(20),
      [true, true, false],
    ]);
    await service.addEvents(events);
    expect([(await coverage()).logEnd, await weeks("complete", 2)]).toEqual([
      isoTime(21),
      [true, true, true],
    ]);
  });

  test("one listener's silent weeks are covered", async () => {
    await service.addEvents(dailyUsers(1, [0, 30]));
    expect((await coverage()).coveredDays).toEqual([span(0, 30)]);
  });

  test("where people listen only on working days, a weekend is covered but a stray clock on a later one is not", async () => {
    const workingDays = range(0, 19).filter((day) => day % 7 < 5);
    await service.addEvents([...dailyUsers(40, workingDays), ...dailyUsers(1, [-702, 705])]);
    expect(await coverage()).toMatchObject({ coveredDays: [span(-2, 18)], logEnd: isoTime(19) });
  });

  test("a service that was busy only at its launch is not held to those days for ever", async () => {
    await service.addEvents([...dailyUsers(200, range(0, 3)), ...dailyUsers(5, range(3, 35))]);
    expect((await coverage()).logEnd).toBe(isoTime(35));
  });

  test("an event dated today does not move a trend to the empty weeks after a log that ended", async () => {
    await service.addEvents([...dailyUsers(40, range(0, 21)), play("stranger", "t", Date.now())]);
    expect((await service.data("{ trend(metric: {metric: LISTENS}) { week mean } }")).trend.at(-1)).toEqual({
      week: isoDay(14),
      mean: 7,
    });
  });

  test("a week is settled after 28 covered days, and again once a long gap is behind it", async () => {
    await service.addEvents(dailyUsers(20, [...range(0, 35), ...range(49, 84)]));
    const settled = await weeks("settled", 11);
    // Weeks 5 and 6 are the gap. Weeks 7 to 9 each lack 14 of the 28 days before them, and week 10 lacks 7.
    expect(range(0, 12).filter((week) => settled[week])).toEqual([4, 5, 6, 10, 11]);
  });
});

describe.each([
  ["five days", 0, 5],
  ["five weeks, from a Wednesday to a Saturday", 2, 34],
])("a log of 200 daily users over %s", (_, firstDay, endDay) => {
  const STATE = `{ overview { logEnd } experiments { running }
    trend(metric: {metric: LISTENS}, from: "2024-12-23", to: "2025-03-03") { complete settled } }`;

  test("one event of a stranger, at any accepted time, changes no week's completeness and no experiment's state", async () => {
    await service.addEvents(dailyUsers(200, range(firstDay, endDay)));
    for (const [name, day] of [
      ["ended", endDay],
      ["ending", endDay + 0.01],
      ["later", endDay + 30],
    ]) {
      await service.data(
        `mutation { defineExperiment(input: {name: "${name}", endsAt: "${isoTime(day)}"}) { name } }`,
      );
    }
    const before = await service.data(STATE);
    expect(before.experiments.map(({ running }) => running)).toEqual([false, true, true]);

    const nearTheLog = fc.integer({ min: MONDAY - 2 * WEEK, max: MONDAY + 8 * WEEK });
    const anyTime = fc
      .double({ min: 0, max: 1, noNaN: true })
      .map((share) => Math.floor(share * (Date.now() + DAY)));
    const edges = [0, MONDAY, MONDAY + 6 * DAY + 1000, MONDAY + 34 * DAY + 1000, Date.now() + 23 * HOUR];
    await fc.assert(
      fc.asyncProperty(fc.oneof(nearTheLog, nearTheLog, anyTime), async (time) => {
        const stray = [play("stranger", "t", time)];
        await service.addEvents(stray);
        const after = await service.data(STATE);
        await service.removeEvents(stray);
        expect(after).toEqual(before);
      }),
      { seed: 1, numRuns: 60, examples: edges.map((time) => [time]) },
    );
  });
});

describe("a declared end", () => {
  const newFolder = useFolders();
  const declare = (at) => service.data("mutation ($at: DateTime) { declareLogEnd(at: $at) }", { at });

  test("it holds back days that look whole, until it is taken back", async () => {
    await service.addEvents(dailyUsers(40, range(0, 21)));
    expect(await declare(isoTime(13.5))).toEqual({ declareLogEnd: isoTime(13.5) });
    expect(await coverage()).toMatchObject({ logEnd: isoTime(13.5), declaredEnd: isoTime(13.5) });
    expect(await weeks("complete", 2)).toEqual([true, false, false]);
    await declare(null);
    expect(await weeks("complete", 2)).toEqual([true, true, true]);
  });

  test("it completes a week whose Sunday is thin, but not one whose Sunday is missing", async () => {
    await service.addEvents(dailyUsers(40, range(0, 20)));
    await declare(isoTime(21));
    expect(await weeks("complete", 2)).toEqual([true, true, false]);
    await service.addEvents(dailyUsers(10, [20]));
    expect(await weeks("complete", 2)).toEqual([true, true, true]);
  });

  test("one that is over a day ahead is refused", async () => {
    expect(await service.error(`mutation { declareLogEnd(at: "2999-01-01T00:00:00Z") }`)).toEqual({
      code: "BAD_USER_INPUT",
      message: 'at is "2999-01-01T00:00:00.000Z"; expected a time from 1970 to a day from now',
    });
  });

  test("an import moves it only forward and only if every file is stored, and an export carries it", async () => {
    const [cwd, env] = [newFolder(), { DATABASE_URL: service.database.url }];
    const header = "user_id,track_id,timestamp,ms_played\n";
    writeFileSync(join(cwd, "good.csv"), `${header}ann,t,2025-01-06T10:00:00Z,90000\n`);
    writeFileSync(join(cwd, "bad.csv"), `${header}ann,t,soon,90000\n`);
    const declaredAfter = async (...args) => {
      await reprise(["import", ...args], { cwd, env });
      return (await coverage()).declaredEnd;
    };
    expect(await declaredAfter("good.csv", "--log-end", "2025-01-13", "--dry-run")).toBe(null);
    expect(await declaredAfter("good.csv", "--log-end", "2025-01-13")).toBe(isoTime(7));
    expect(await declaredAfter("good.csv", "--log-end", "2025-01-08")).toBe(isoTime(7));
    expect(await declaredAfter("good.csv", "bad.csv", "--log-end", "2025-01-20")).toBe(isoTime(7));

    const copy = await new Service().start();
    await reprise(["export", "backup"], { cwd, env });
    await reprise(["import", "backup"], { cwd, env: { DATABASE_URL: copy.database.url } });
    expect(await coverage(copy).finally(() => copy.stop())).toEqual(await coverage());
  });
});
