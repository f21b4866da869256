import type { CodedPlays } from "../../engine/layout/histories.js";
import { Grid, type GridShape } from "../reliability/grid.js";
import { posterior, type Posterior } from "../reliability/posterior.js";

export const WEIGHTINGS = ["COUNT", "LOG_COUNT", "POSTERIOR", "LOG_POSTERIOR", "CERTAINTY"] as const;

export type Weighting = (typeof WEIGHTINGS)[number];

/** Keeps a narrow interval from making a weight without bound. */
const LEAST_WIDTH = 0.01;

interface Rule {
  /** What a listen adds, given its cell. */
  worth: (cell: Posterior) => number;
  /** Whether the weight is ln(1 + the sum) and not the sum itself. */
  logarithmic: boolean;
  baseline: boolean;
}

/** The weightings of Sguerra, Tran, Hennequin and Moussallam (2025). */
export const RULES: Record<Weighting, Rule> = {
  COUNT: { worth: () => 1, logarithmic: false, baseline: true },
  LOG_COUNT: { worth: () => 1, logarithmic: true, baseline: true },
  POSTERIOR: { worth: ({ mean }) => mean, logarithmic: false, baseline: false },
  LOG_POSTERIOR: { worth: ({ mean }) => mean, logarithmic: true, baseline: false },
  CERTAINTY: {
    worth: ({ mean, hdi }) => {
      const { lower, upper } = hdi();
      return mean / (LEAST_WIDTH + upper - lower);
    },
    logarithmic: false,
    baseline: false,
  },
};

/** All that it takes to weigh a history, so that a model weighs later plays as it weighed its own. */
export interface Scale {
  weighting: Weighting;
  shape: GridShape;
  /** What a listen adds to a weight, by its cell in the grid. */
  worths: number[];
}

export function scaleOf(grid: Grid, weighting: Weighting): Scale {
  const { listens, skips } = grid.totals();
  const worths = [...listens].map((count, cell) =>
    RULES[weighting].worth(posterior(count, skips[cell], grid.shape.prior)),
  );
  return { weighting, shape: grid.shape, worths };
}

/** A function for the weight W of a history, which is 0 without a listen. */
export function weigher({ weighting, shape, worths }: Scale): (history: CodedPlays) => number {
  const grid = new Grid(shape);
  const sum = { worth: 0 };
  const count = (cell: number, listened: number): void => {
    sum.worth += listened * worths[cell];
  };
  return (history) => {
    sum.worth = 0;
    grid.visit(history, count);
    return RULES[weighting].logarithmic ? Math.log1p(sum.worth) : sum.worth;
  };
}
