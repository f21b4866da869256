import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import { simulateWeekly, SURFACE } from "../../seeds/weekly.js";
import { range } from "../support/range.js";
import { DAY, HOUR, MONDAY, play, WEEK } from "../support/rows.js";
import { Service, useService } from "../support/service.js";

describe("on a few users", () => {
  const service = new Service();
  beforeEach(() => service.start());
  afterEach(() => service.stop());

  const listens = (user, weeks) => weeks.map((week) => play(user, "t", MONDAY + week * WEEK));
  beforeEach(() => service.addEvents([...listens("stays", range(0, 9)), ...listens("returns", [0, 7])]));

  test("a user counts for four weeks after their last, and again when they come back", async () => {
    const { trend } = await service.data(
      `{ trend(metric: {metric: LISTENS}, from: "2025-01-06") { users mean } }`,
    );
    expect(trend.map(({ users }) => users)).toEqual([2, 2, 2, 2, 2, 1, 1, 2, 2]);
    expect(trend.map(({ mean }) => mean)).toEqual([1, 0.5, 0.5, 0.5, 0.5, 1, 1, 1, 0.5]);
  });

  test("a plan does not count on users who are long gone", async () => {
    await service.addEvents([play("gone", "t", MONDAY), play("recent", "t", MONDAY + 5 * WEEK)]);
    await service.addEvents([play("third", "t", MONDAY + 6 * WEEK)]);
    expect(
      await service.data(
        `{ planExperiment(metric: {metric: LISTENS}, weeks: 1, lift: 0.1) { usersAvailable } }`,
      ),
    ).toEqual({
      planExperiment: { usersAvailable: 3 },
    });
  });
});

describe("on the simulated playlist, which loses 4% of its users a week", () => {
  const service = useService();

  test("the trend is level for a year", async () => {
    // The planted experiment lowers listens in the second of the two years.
    const events = [...simulateWeekly({ size: 2000, seed: 1, weeks: 104, surveyed: 0 }).events()];
    await service.addEvents(events.filter(({ timestamp }) => timestamp < MONDAY + 52 * WEEK));
    const { trend } = await service.data(
      `{ trend(metric: {metric: LISTENS}, surface: "${SURFACE}", from: "2025-01-06") { settled mean } }`,
    );
    const means = trend.filter(({ settled }) => settled).map(({ mean }) => mean);
    const average = (values) => values.reduce((sum, value) => sum + value) / values.length;
    // Over everyone who ever came, the last quarter would be about half of the first.
    expect(Math.abs(average(means.slice(-12)) / average(means.slice(0, 12)) - 1)).toBeLessThan(0.07);
  });
});

describe("with a model that scores a week without skips highly", () => {
  const service = useService();

  test("an unhappy user who leaves does not raise the trend of satisfaction", async () => {
    const [events, responses] = [[], []];
    for (const user of range(0, 100)) {
      const isUnhappy = user % 2 === 0;
      for (const week of range(0, isUnhappy ? 4 : 8)) {
        // Both kinds of user vary, so that there are goals to find.
        const outcomes = "L".repeat(1 + (user % 3)) + "S".repeat(isUnhappy ? 6 + (week % 2) : 0);
        for (const [index, outcome] of [...outcomes].entries()) {
          const time = MONDAY + week * WEEK + (user % 7) * DAY + index * HOUR;
          events.push(
            play(`u${user}`, `w${week}t${index}`, time, { msPlayed: outcome === "L" ? 90_000 : 1 }),
          );
        }
        const day = new Date(MONDAY + week * WEEK).toISOString().slice(0, 10);
        responses.push({ userId: `u${user}`, week: day, score: isUnhappy ? 1 : 5 });
      }
      // Those who were asked about an idle week had nothing against it.
      if (!isUnhappy) responses.push({ userId: `idle${user}`, week: "2025-01-20", score: 4 });
    }
    await service.addEvents(events);
    await service.data(
      "mutation ($responses: [SurveyInput!]!) { recordSurveys(responses: $responses) { stored } }",
      { responses },
    );
    await service.data("mutation { fitSatisfactionModel { version } }");
    const { trend } = await service.data(
      `{ trend(metric: {metric: SATISFACTION}, from: "2025-01-27") { users mean } }`,
    );
    expect(trend.map(({ users }) => users)).toEqual([100, 100, 100, 100, 100]);
    // Half of the users answer 1 and half 5. Scored as idle, the leavers would take it to 4.5.
    for (const { mean } of trend) expect(mean).toBeCloseTo(3, 0);
  });
});
