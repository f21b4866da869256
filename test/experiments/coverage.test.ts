import { beforeAll, expect, test } from "@jest/globals";
import { DAY, HOUR, MONDAY, play } from "../support/rows.js";
import { useService } from "../support/service.js";
import { playsOn, trialsOf } from "./trials.js";
import { range } from "../support/range.js";

const service = useService();
const { assign, define, experiment, readout } = trialsOf(service);
const day = (number) => new Date(MONDAY + number * DAY);

/** 60 users listen daily for 30 days, but the log lacks day 9. Half of them are assigned on day 0, and half on day 3. */
beforeAll(async () => {
  const days = range(30).filter((day) => day !== 9);
  await service.addEvents([
    ...["control", "b"].flatMap((variant) => range(30).flatMap((n) => playsOn(variant + n, days))),
    play("fast clock", "t", Date.now() + HOUR),
  ]);
  await assign("gap", 30, (n) => ({ assignedAt: MONDAY + (n % 2) * 3 * DAY }));
});

test("an experiment runs until the log's end reaches its own, whatever a fast clock says", async () => {
  await define({ name: "gap", endsAt: day(31) });
  expect(await experiment("gap", "running readout { basis { dataEnd uncoveredDays } }")).toEqual({
    running: true,
    readout: { basis: { dataEnd: day(30).toISOString(), uncoveredDays: 1 } },
  });
  await define({ name: "gap", endsAt: day(30) });
  expect(await experiment("gap", "running")).toEqual({ running: false });
});

test("a user's week that holds an uncovered day, or passes the log's end, is left out", async () => {
  await define({ name: "gap", endsAt: null });
  const { byWeek } = await readout(
    "gap",
    "byWeek { label metrics { usersLeftOut variants { mean } } }",
    "metrics: [{metric: LISTENS}, {metric: ACTIVE_DAYS}]",
  );
  const metric = (usersLeftOut) => ({ usersLeftOut, variants: [{ mean: 7 }, { mean: 7 }] });
  expect(byWeek).toEqual(
    [30, 30, 0, 30].map((leftOut, week) => ({
      label: `week ${week + 1}`,
      metrics: [metric(leftOut), metric(leftOut)],
    })),
  );
});

test("CUPED is reported only where earlier counts adjusted something", async () => {
  const flags = (metrics) => readout("gap", "basis { cuped } metrics { cuped }", `metrics: [${metrics}]`);
  const unadjusted = "{metric: SAVES}, {metric: SKIP_RATE}, {metric: SUM_LOVE}";
  const plain = [{ cuped: false }, { cuped: false }, { cuped: false }];
  expect(await flags(unadjusted)).toEqual({ basis: { cuped: false }, metrics: plain });
  expect(await flags(`{metric: LISTENS}, ${unadjusted}`)).toEqual({
    basis: { cuped: true },
    metrics: [{ cuped: true }, ...plain],
  });
});
