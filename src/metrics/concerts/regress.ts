import { defineTask } from "../../runtime/task.js";
import { randomIntercept, type FixedEffect, type NoFit } from "../../stats/regression/random-intercept.js";
import { compareText } from "../catalog/compare-text.js";
import type { Moderator } from "./moderator.js";
import type { Responses } from "./responses.js";

export interface RegressionProblem {
  /** In an order that does not depend on users' keys. */
  responses: Responses[];
  /** What the predictor is called. */
  predictor: string;
  moderator: Moderator | null;
}

type Term = FixedEffect & { name: string };

export interface Regression {
  responses: number;
  visitors: number;
  fit: {
    slope: Term;
    terms: Term[];
    reference: string | null;
    visitorVariance: number | null;
    residualVariance: number;
  } | null;
  noFitReason: string | null;
}

const REASONS: Record<NoFit, string> = {
  TOO_FEW: "There are too few answers or visitors for the model's terms.",
  COLLINEAR:
    "The terms cannot be told apart: the predicted ranks, or the attribute's values, vary too little.",
  EXACT:
    "The answers leave no variation to measure an error by, as when each visitor gives the same answer every time.",
};

export const REGRESS = defineTask(import.meta, regress);

/** Regresses answers on their predictor, with a random intercept for each visitor. */
function regress({ responses, predictor, moderator }: RegressionProblem): Regression {
  const { names: added, reference, visitors } = codeModerator(moderator, responses);
  const sizes = visitors.map(({ points }) => points.length);
  const counts = { responses: sizes.reduce((sum, size) => sum + size, 0), visitors: visitors.length };
  const unfitted = (noFitReason: string): Regression => ({ ...counts, fit: null, noFitReason });
  if (responses.length === 0) return unfitted("No visitor with a taste profile has answered yet.");
  if (visitors.length === 0)
    return unfitted("No visitor who has answered has a value for the attribute or group.");

  const interaction = moderator?.interaction ?? false;
  const names = [
    "intercept",
    predictor,
    ...added,
    ...(interaction ? added.map((name) => `${predictor}:${name}`) : []),
  ];
  const values = new Float64Array(counts.responses * (names.length + 1));
  let at = 0;
  for (const { predictors, points, columns } of visitors) {
    predictors.forEach((x, index) => {
      values[at++] = 1;
      values[at++] = x;
      for (const column of columns) values[at++] = column;
      if (interaction) for (const column of columns) values[at++] = x * column;
      values[at++] = points[index];
    });
  }

  const fit = randomIntercept({ values, columns: names.length + 1, sizes });
  if (typeof fit === "string") return unfitted(REASONS[fit]);
  const terms = fit.effects.map((effect, index) => ({ name: names[index], ...effect }));
  const { groupVariance: visitorVariance, residualVariance } = fit;
  return {
    ...counts,
    fit: { slope: terms[1], terms, reference, visitorVariance, residualVariance },
    noFitReason: null,
  };
}

/** A moderator as columns of a regression, for the visitors who can enter it. */
interface Coding {
  names: string[];
  /** The value that the other terms hold for. */
  reference: string | null;
  visitors: (Responses & { columns: number[] })[];
}

/** A numeric moderator is one column, centred on its mean. Any other has a column for each level but the first. */
function codeModerator(moderator: Moderator | null, responses: Responses[]): Coding {
  if (!moderator)
    return { names: [], reference: null, visitors: responses.map((one) => ({ ...one, columns: [] })) };
  const known = responses.flatMap((one) => {
    const value = moderator.values.get(one.userKey);
    return value === undefined ? [] : { ...one, value };
  });
  if (moderator.numeric) {
    const mean = known.reduce((sum, { value }) => sum + Number(value), 0) / known.length;
    const visitors = known.map((one) => ({ ...one, columns: [Number(one.value) - mean] }));
    return { names: [moderator.name], reference: String(Number(mean.toPrecision(6))), visitors };
  }
  const levels = [...new Set(known.map(({ value }) => value))].sort(compareText);
  const others = levels.slice(1);
  return {
    names: others.map((level) => `${moderator.name}=${level}`),
    reference: levels.at(0) ?? null,
    visitors: known.map((one) => ({ ...one, columns: others.map((level) => Number(level === one.value)) })),
  };
}
