import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import { near } from "../support/near.js";
import { MONDAY, play, WEEK } from "../support/rows.js";
import { Service, useService } from "../support/service.js";
import { trialsOf } from "./trials.js";

const primary = { metric: { outcome: "gain" } };
const DECISION = "decision { action reason variants { guardrails { status interval { lower upper } } } }";

describe("outcomes without times", () => {
  const { assign, define, readout } = trialsOf(useService());

  /** The decision on a clear winner whose guardrail has these values. */
  async function guarded(name, size, valueOf, guardrail, more = {}) {
    await assign(name, size, (n, treated) => ({
      outcomes: { gain: (n % 2) + treated, guarded: valueOf(n, treated) },
    }));
    const guardrails = [{ metric: { outcome: "guarded" }, ...guardrail }];
    await define({ name, primary, guardrails, fixedHorizon: true, ...more });
    const { action, variants } = (await readout(name, DECISION)).decision;
    return { action, ...variants[0].guardrails[0] };
  }

  test("15 users a side are too few, which is not an end", async () => {
    await assign("few", 15, (n, treated) => ({ outcomes: { gain: (n % 2) + treated } }));
    await define({ name: "few", primary });
    expect((await readout("few", "decision { action reason }")).decision).toEqual({
      action: "KEEP_RUNNING",
      reason: `"b" has 15 users with a value of gain and the control has 15, where a verdict needs 25 in each. Import more users' outcomes, and read it again.`,
    });
  });

  test("0% against 100% is a clear effect, with the interval's width that SciPy gives 0% against 99%", async () => {
    await assign("all", 100, (_, treated) => ({ outcomes: { gain: Number(treated) } }));
    await define({ name: "all", primary });
    expect(
      await readout(
        "all",
        "decision { action } metrics { comparisons { verdict interval { lower upper } } }",
      ),
    ).toEqual(
      near({
        decision: { action: "SHIP" },
        metrics: [
          { comparisons: [{ verdict: "HIGHER", interval: { lower: 0.98015783, upper: 1.01984217 } }] },
        ],
      }),
    );
  });

  test("0 of 4 against 4 of 4 has about the p of Fisher's exact test, 2/70", async () => {
    await assign("four", 4, (_, treated) => ({ outcomes: { gain: Number(treated) } }));
    const { metrics } = await readout("four", "metrics { comparisons { pValue } }");
    expect(metrics[0].comparisons[0].pValue).toBeCloseTo(2 / 70, 2);
  });

  test.each([
    [-10.5, "SHIP", "HELD", -0.05],
    [-12, "DONT_SHIP", "BREACHED", -0.2],
    [-8, "SHIP", "HELD", 0.2],
  ])("a margin of a tenth on a mean of -10 that becomes %d", async (mean, action, status, change) => {
    const valueOf = (n, treated) => (treated ? mean : -10) + (n % 2 ? 1 : -1);
    const { interval, ...check } = await guarded(`to ${mean}`, 200, valueOf, { margin: 0.1, relative: true });
    expect(check).toEqual({ action, status });
    expect((interval.lower + interval.upper) / 2).toBeCloseTo(change, 9);
  });

  test("a relative margin on a mean of 0 tolerates no harm", async () => {
    const crashes = (n, treated) => Number(treated && n < 30);
    expect(await guarded("crashes", 200, crashes, { margin: 0.5, relative: true, better: "LOWER" })).toEqual({
      action: "DONT_SHIP",
      status: "BREACHED",
      interval: null,
    });
  });

  test.each([
    ["alone", 0],
    ["beside a refund", -20],
  ])("a cap leaves a rare amount its size, %s", async (name, refund) => {
    // Under 1% of users spend, so the 99th percentile of everyone is 0.
    const spend = (n, treated) => (n < 12 ? (treated ? 8 : 200) : n === 12 ? 1 : n === 13 ? refund : 0);
    expect(await guarded(name, 2000, spend, { margin: 0.1 }, { capPercentile: 99 })).toMatchObject({
      action: "DONT_SHIP",
      status: "BREACHED",
    });
    expect((await readout(name, "metrics { cap variants { mean } }")).metrics[1]).toEqual(
      near({ cap: 200, variants: [2401, 97].map((sum) => ({ mean: (sum + refund) / 2000 })) }),
    );
  });
});

describe("outcomes with times", () => {
  const service = new Service();
  beforeEach(() => service.start());
  afterEach(() => service.stop());
  const { assign, define, experiment, readout } = trialsOf(service);
  const names = async () => (await readout("page", "metrics { name }")).metrics.map(({ name }) => name);

  beforeEach(() => assign("page", 30, (n) => ({ assignedAt: MONDAY, outcomes: { subscribed: n % 2 } })));

  test("in a store with no events, the clock ends the experiment", async () => {
    await define({ name: "page", endsAt: new Date(Date.now() + WEEK) });
    expect(await experiment("page", "running")).toEqual({ running: true });
    await define({ name: "page", endsAt: new Date(MONDAY + WEEK) });
    expect(await experiment("page", "running")).toEqual({ running: false });
  });

  test("the default readout has the outcomes, and the signals once its users have events", async () => {
    await define({ name: "page", endsAt: new Date(MONDAY + WEEK) });
    expect(await names()).toEqual(["subscribed"]);
    await service.addEvents([play("stranger", "t", MONDAY)]);
    expect(await names()).toEqual(["subscribed"]);
    expect(await experiment("page", "running")).toEqual({ running: false });
    await service.addEvents([play("b0", "t", MONDAY)]);
    const all = await names();
    expect([all.length, ...all.slice(0, 2)]).toEqual([11, "subscribed", "SAVES"]);
  });
});
