import { parseMetric } from "../src/metrics/definitions/metric.js";
import type { Design } from "../src/metrics/experiments/design.js";
import type { Observations } from "../src/metrics/experiments/estimate.js";
import { ALPHA, compareVariants, contrastsOf, giveVerdicts } from "../src/metrics/experiments/judge.js";
import { Random } from "../src/runtime/random.js";
import { DAYS, simulateTallies, TALLY_KINDS, type TallyKind } from "./simulated-tallies.js";
import { report } from "./timing.js";

type Test = Design["test"];

/** Simulating users costs more than judging them, so each population is split many times: more where it takes one look. */
export const SPLITS: Record<Test, number> = { sequential: 10, fixed: 100 };

/** The statistics do not depend on it. */
const METRIC = parseMetric({ metric: "LISTENS" }, "metric");

interface Options {
  populations: number;
  users: number;
  /** The chance of not being in the control. */
  share: number;
  /** What the other variant's values are multiplied by. Left out, the variants do not differ. */
  factor?: number;
}

/** The shares of runs with a verdict: on any day by the sequential test, and on the last day by the fixed-horizon one. */
type Rates = Record<TallyKind, Record<Test, number>>;

/** Runs seeded experiments on each kind of tally through the readout's own statistics. */
export function tallyRates(options: Options, seed = 5): Rates {
  const { populations, users, share } = options;
  const random = new Random(seed);
  const rates = Object.fromEntries(TALLY_KINDS.map((kind) => [kind, { sequential: 0, fixed: 0 }])) as Rates;
  for (let population = 0; population < populations; population++) {
    const daily = simulateTallies(random, users);
    for (const test of ["sequential", "fixed"] as const) {
      for (let split = 0; split < SPLITS[test]; split++) {
        const variantOf = new Int32Array(users).map(() => Number(random.chance(share)));
        for (const kind of TALLY_KINDS) {
          const looks = daily[kind].slice(test === "fixed" ? DAYS - 1 : 0);
          if (looks.some((look) => hasVerdict(options, test, variantOf, look)))
            rates[kind][test] += 1 / (populations * SPLITS[test]);
        }
      }
    }
  }
  return rates;
}

function hasVerdict(
  { share, factor }: Options,
  test: Test,
  variantOf: Int32Array,
  look: Observations,
): boolean {
  const design = { variants: ["control", "other"], weights: [1 - share, share], weightsDeclared: true, test };
  const y = factor === undefined ? look.y : look.y.map((value, user) => value * factor ** variantOf[user]);
  const contrasts = contrastsOf(compareVariants(design, variantOf, [METRIC], [{ ...look, y }]));
  giveVerdicts(design, contrasts, false);
  return contrasts[0].verdict !== "INCONCLUSIVE";
}

/** Three standard errors above 5%, since dozens of rates are held to it. */
export function highestByChance(runs: number): number {
  return ALPHA + 3 * Math.sqrt((ALPHA * (1 - ALPHA)) / runs);
}

/** A 95:5 split of 200 users would leave too few for any verdict. */
const DESIGNS = [
  ["50:50", 0.5, 200],
  ["50:50", 0.5, 1000],
  ["95:5", 0.05, 1000],
  ["50:50", 0.5, 10_000],
  ["95:5", 0.05, 10_000],
] as const;

export function reportTallyRates(scale: number): void {
  const populations = Math.ceil(100 * scale);
  const percent = (rate: number): string => `${(100 * rate).toFixed(1)}%`;
  for (const [split, share, users] of DESIGNS) {
    for (const [kind, { sequential, fixed }] of Object.entries(tallyRates({ populations, users, share }))) {
      report(
        `${split} A/A of ${users}, ${kind}`,
        `daily looks ${percent(sequential)}, fixed horizon ${percent(fixed)}`,
        {
          text: "5%, within chance",
          met: sequential <= ALPHA && fixed <= highestByChance(populations * SPLITS.fixed),
        },
      );
    }
  }
}
