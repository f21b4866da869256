import {
  DAYS,
  simulateFaultyTrial,
  type Fault,
  type FaultyUser,
  type Totals,
} from "../seeds/faulty-trials.js";
import { assess } from "../src/metrics/experiments/assess.js";
import { capOutliers } from "../src/metrics/experiments/cap-outliers.js";
import { decide, type Decision } from "../src/metrics/experiments/decision/decide.js";
import { metricsToWatch } from "../src/metrics/experiments/decision/deterioration.js";
import type { Design } from "../src/metrics/experiments/design.js";
import type { Observations } from "../src/metrics/experiments/estimate.js";
import { compareVariants } from "../src/metrics/experiments/judge.js";
import type { Guardrail, Objective } from "../src/metrics/experiments/objectives.js";
import { parseMetric, type Metric } from "../src/metrics/definitions/metric.js";
import { DAY } from "../src/runtime/calendar.js";
import { Random } from "../src/runtime/random.js";
import { report } from "./timing.js";

const USERS = 4000;

const LISTENS: Objective = { metric: parseMetric({ metric: "LISTENS" }, "primary"), better: "HIGHER" };
const SKIP_RATE: Objective = { metric: parseMetric({ metric: "SKIP_RATE" }, "primary"), better: "LOWER" };
const SPEND: Guardrail = {
  metric: parseMetric({ outcome: "spend" }, "guardrail"),
  better: "HIGHER",
  margin: 0.1,
  relative: false,
};

type Look = (day: number, test: Design["test"]) => Decision;

/** The product's decision on one simulated experiment, after any of its days. */
function lookAt(assigned: FaultyUser[], fault: Fault): Look {
  const users = assigned.filter(({ inBoth }) => !inBoth);
  const column = (valueOf: (user: FaultyUser) => number): Float64Array =>
    Float64Array.from(users.map(valueOf));
  const enrolment = {
    variantOf: Int32Array.from(users, ({ variant }) => variant),
    assignedAt: column(({ assignedOn }) => assignedOn * DAY),
    inSeveral: assigned.length - users.length,
  };
  const primary = fault === "late control" ? LISTENS : SKIP_RATE;
  const guardrails = fault === "rare spend" ? [SPEND] : [];
  const metrics = [primary, ...guardrails].map(({ metric }) => metric);
  const toWatch = metricsToWatch(guardrails, null);

  return (day, test) => {
    const soFar = (total: keyof Totals): Float64Array => column(({ after }) => after[day - 1][total]);
    const observe = ({ kind, builtIn }: Metric): Observations => {
      if (kind === "outcome") return capOutliers({ kind: "mean", y: column(({ spend }) => spend) }, 99);
      if (kind === "ratio") {
        const skips = soFar("skips");
        return { kind: "ratio", y: skips, x: soFar("listens").map((listens, user) => listens + skips[user]) };
      }
      const total = builtIn === "ACTIVE_DAYS" ? "activeDays" : "listens";
      return { kind: "cuped", y: soFar(total), x: column(({ before }) => before[total]) };
    };
    const design = {
      variants: ["control", "other"],
      weights: [1, 1],
      weightsDeclared: false,
      test,
    };
    return decide({
      design,
      ...assess(design, enrolment, metrics, metrics.map(observe), primary.metric),
      stage: day < DAYS ? "running" : "ended",
      primary,
      guardrails,
      watched: compareVariants(design, enrolment.variantOf, toWatch, toWatch.map(observe)).metrics,
      amendments: [],
    });
  };
}

function isStoppedByCheck({ action, variants }: Decision): boolean {
  return (
    action === "INVALID" ||
    variants[0].deterioration.some(({ status }) => status === "FOUND" || status === "SUSPECTED")
  );
}

/** Weekly, by the sequential test: the first look that says anything but "keep running". */
function firstAnswer(look: Look): Decision {
  let decision = look(7, "sequential");
  for (let day = 14; decision.action === "KEEP_RUNNING"; day += 7) decision = look(day, "sequential");
  return decision;
}

/** The shares of simulated experiments with this fault in which each thing happens. */
export function decisionRates(
  experiments: number,
  fault: Fault,
  users = USERS,
): Record<"stopped" | "breached" | "shipped" | "stoppedWeekly" | "shippedWeekly", number> {
  const random = new Random(3);
  const runs = Array.from({ length: experiments }, () => {
    const look = lookAt(simulateFaultyTrial(random, users, fault), fault);
    return { final: look(DAYS, "fixed"), weekly: firstAnswer(look) };
  });
  const share = (happens: (run: (typeof runs)[number]) => boolean): number =>
    runs.filter(happens).length / experiments;
  return {
    stopped: share(({ final }) => isStoppedByCheck(final)),
    breached: share(({ final }) => final.variants[0].guardrails.some(({ status }) => status === "BREACHED")),
    shipped: share(({ final }) => final.action === "SHIP"),
    stoppedWeekly: share(({ weekly }) => isStoppedByCheck(weekly)),
    shippedWeekly: share(({ weekly }) => weekly.action === "SHIP"),
  };
}

export function reportDecisionRates(scale: number): void {
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  // Two checks at 2.5% stop about 5%, and it takes this many runs to tell that from 6%.
  const healthy = decisionRates(Math.ceil(5000 * scale), "none");
  for (const [when, stopped, shipped] of [
    ["at a fixed horizon", healthy.stopped, healthy.shipped],
    ["looking weekly", healthy.stoppedWeekly, healthy.shippedWeekly],
  ] as const) {
    report(
      `a healthy winner, ${when}`,
      `stopped by a check ${percent(stopped)}, shipped ${percent(shipped)}`,
      {
        text: "at most 6% stopped",
        met: stopped <= 0.06,
      },
    );
  }
  for (const fault of ["leavers", "late control", "crossed", "rare spend"] as const) {
    const { stopped, breached, shipped, shippedWeekly } = decisionRates(Math.ceil(200 * scale), fault);
    const caught = fault === "rare spend" ? breached : stopped;
    report(
      `a broken experiment: ${fault}`,
      `caught ${percent(caught)}, shipped ${percent(shipped)}; looking weekly, shipped ${percent(shippedWeekly)}`,
    );
  }
}
