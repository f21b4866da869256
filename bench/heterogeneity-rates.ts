import { DAYS_AFTER, simulateTrial } from "../seeds/skewed-trials.js";
import { parseMetric } from "../src/metrics/definitions/metric.js";
import type { Design } from "../src/metrics/experiments/design.js";
import type { Observations } from "../src/metrics/experiments/estimate.js";
import { testHeterogeneity, type EffectScale } from "../src/metrics/experiments/heterogeneity.js";
import { compareVariants } from "../src/metrics/experiments/judge.js";
import type { AssessedSegment } from "../src/metrics/experiments/segments.js";
import { Random } from "../src/runtime/random.js";
import { report } from "./timing.js";

/** A part of a simulated experiment. Its users' counts are `level` times the usual ones, and `lift` is planted. */
interface SimulatedPart {
  users: number;
  level: number;
  lift: number;
}

interface Scenario {
  parts: SimulatedPart[];
  /** The chance of not being in the control. */
  share?: number;
  scale?: EffectScale;
}

const METRIC = parseMetric({ metric: "LISTENS" }, "metric");

/** Five parts of 4,000 users in all, with baselines from a twentieth of the usual to four times it. The second gets `own`. */
export function unequalParts(lift: number, own = lift): SimulatedPart[] {
  const levels = [1, 2, 0.5, 4, 0.05];
  return [2000, 1000, 500, 250, 250].map((users, at) => ({
    users,
    level: levels[at],
    lift: at === 1 ? own : lift,
  }));
}

/** The shares of experiments in which the effect is said to differ, for plain counts and then after CUPED. */
export function heterogeneityRates(
  experiments: number,
  scenario: Scenario,
): Record<"daily" | "fixed", number[]> {
  const random = new Random(5);
  const runs = Array.from({ length: experiments }, () => simulate(random, scenario));
  const rates = (test: "daily" | "fixed"): number[] =>
    [0, 1].map((kind) => runs.filter((run) => run[kind][test]).length / experiments);
  return { daily: rates("daily"), fixed: rates("fixed") };
}

function simulate(
  random: Random,
  { parts, share = 0.5, scale = "LIFT" }: Scenario,
): Record<"daily" | "fixed", boolean>[] {
  const users = parts.flatMap((options, part) =>
    simulateTrial(random, { ...options, share }).map((user) => ({ ...user, part })),
  );
  const design: Design = {
    variants: ["control", "other"],
    weights: [1 - share, share],
    weightsDeclared: true,
    test: "sequential",
  };
  const everyone = Int32Array.from(users, ({ variant }) => variant);
  const members = parts.map((_, part) =>
    everyone.map((variant, user) => (users[user].part === part ? variant : -1)),
  );
  const differs = (observations: Observations, test: Design["test"]): boolean => {
    const assess = (variantOf: Int32Array): AssessedSegment => ({
      label: "",
      judged: compareVariants(design, variantOf, [METRIC], [observations]),
      validity: [],
    });
    const [{ verdict }] = testHeterogeneity(
      { ...design, test },
      assess(everyone),
      members.map(assess),
      scale,
    );
    return verdict === "DIFFERS";
  };
  const x = Float64Array.from(users, ({ before }) => before.slice(-4).reduce((sum, count) => sum + count));
  return (["mean", "cuped"] as const).map((kind) => {
    const y = new Float64Array(users.length);
    let daily = false;
    for (let day = 0; day < DAYS_AFTER; day++) {
      users.forEach(({ after }, user) => (y[user] += after[day]));
      daily ||= differs({ kind, y, x }, "sequential");
    }
    return { daily, fixed: differs({ kind, y, x }, "fixed") };
  });
}

export function reportHeterogeneityRates(experiments: number): void {
  const small = (lift: number): SimulatedPart[] =>
    Array.from({ length: 16 }, () => ({ users: 250, level: 1, lift }));
  const doubled = unequalParts(0).map((part) => ({ ...part, users: 2 * part.users }));
  const scenarios: [name: string, Scenario, isNull: boolean][] = [
    ["no effect", { parts: unequalParts(0) }, true],
    ["no effect, 90:10", { parts: doubled, share: 0.1 }, true],
    ["no effect, 16 small parts", { parts: small(0) }, true],
    ["+30% in all", { parts: unequalParts(0.3) }, true],
    ["-50% in 16, differences", { parts: small(-0.5), scale: "DIFFERENCE" }, true],
    ["+30% in all, differences", { parts: unequalParts(0.3), scale: "DIFFERENCE" }, false],
    ["+30% in one part", { parts: unequalParts(0, 0.3) }, false],
  ];
  const spell = (rates: number[]): string => rates.map((rate) => `${(100 * rate).toFixed(1)}%`).join(", ");
  for (const [name, scenario, isNull] of scenarios) {
    const { daily, fixed } = heterogeneityRates(experiments, scenario);
    report(
      `parts differ: ${name}`,
      `raw and CUPED: daily looks ${spell(daily)}; fixed horizon ${spell(fixed)}`,
      isNull ? { text: "at most 5%, daily", met: daily.every((rate) => rate <= 0.05) } : undefined,
    );
  }
}
