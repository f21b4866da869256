import { estimateGroups, type Observations } from "../src/metrics/experiments/estimate.js";
import { trainSatisfaction } from "../src/metrics/satisfaction/train.js";
import { Random } from "../src/runtime/random.js";
import { compareMeans } from "../src/stats/inference/compare-means.js";
import { boost } from "../src/stats/trees/boost.js";
import { compile, type Forest } from "../src/stats/trees/forest.js";
import { report } from "./timing.js";

/** One user's week: their listens, saves and skips, and what they would answer if asked. */
interface Week {
  features: number[];
  score: number;
}

interface User {
  weeks: Week[];
  usualListens: number;
}

export interface SurveyCase {
  users?: number;
  treatedShare?: number;
  /** The chance of an answer in a week. */
  chance?: (user: User, treated: boolean, week: Week) => number;
  /** By default the model is fitted on other users. `during` and `overfitted` take the experiment's first two weeks. */
  model?: "useless" | "during" | "overfitted";
}

const [WEEKS, FITTED_WEEKS, FEATURES] = [4, 2, 3];
const USUAL_CHANCE = 0.04;

/** The treatment's effect on enjoyment, which shows in behaviour, and three times as much that shows only in answers. */
const [SEEN, UNSEEN] = [0.0625, 0.15];

/** Each variant's users are drawn from a population of this size, whose mean answer is the truth. */
const POPULATION = 10_000;

/** An earlier model serves this many experiments. */
const RUNS_A_MODEL = 100;

const byActivity = (listens: number): number => USUAL_CHANCE * Math.min(3, listens / 8);

export const SURVEY_CASES = {
  "a model fitted before": {},
  "30 respondents a variant": { users: 400 },
  "a 90:10 split": { treatedShare: 0.1 },
  "a useless model": { model: "useless" },
  "a model fitted halfway": { model: "during" },
  "a model overfitted halfway": { model: "overfitted" },
  "the active answer more": { chance: ({ usualListens }) => byActivity(usualListens) },
  "the active answer more, a useless model": {
    chance: ({ usualListens }) => byActivity(usualListens),
    model: "useless",
  },
  "the active answer more, if treated": {
    chance: ({ usualListens }, treated) => (treated ? byActivity(usualListens) : USUAL_CHANCE),
  },
  "the pleased answer more, if treated": {
    chance: (_, treated, { score }) => USUAL_CHANCE * (treated ? score / 3 : 1),
  },
} satisfies Record<string, SurveyCase>;

/** Shares of the experiments, but for `width`: the mean width of the prediction-powered interval over the survey's. */
type Coverage = Record<"covered" | "liftCovered" | "surveyCovered" | "width", number>;

/** How often intervals cover the effect on what all users would answer. The trees are the product's own. */
export function surveyCoverage(experiments: number, setting: SurveyCase): Coverage {
  const { users = 2000, treatedShare = 0.5, chance = () => USUAL_CHANCE, model } = setting;
  const random = new Random(5);
  const populations = [false, true].map((treated) =>
    Array.from({ length: POPULATION }, () => simulateUser(random, treated)),
  );
  const [controlMean, treatedMean] = populations.map((all) => meanScore(all.flatMap(({ weeks }) => weeks)));
  const effect = treatedMean - controlMean;
  const fitsDuring = model === "during" || model === "overfitted";
  const sums = { covered: 0, liftCovered: 0, surveyCovered: 0, width: 0, surveyWidth: 0 };
  let predict: (user: User) => number = () => NaN;
  for (let run = 0; run < experiments; run++) {
    const variantOf = new Int32Array(users).map(() => Number(random.chance(treatedShare)));
    const entrants = Array.from(variantOf, (variant) => {
      const user = random.pick(populations[variant]);
      const answers = user.weeks.filter((week) => random.chance(chance(user, variant === 1, week)));
      const fitted = answers.filter((week) => fitsDuring && user.weeks.indexOf(week) < FITTED_WEEKS);
      return { user, answers, fitted };
    });
    const examples = entrants.map(({ fitted }) => fitted).filter(({ length }) => length > 0);
    if (fitsDuring) predict = meanPrediction(fit(examples, run, model === "overfitted"));
    else if (run % RUNS_A_MODEL === 0) predict = meanPrediction(fitEarlier(random, run, model === "useless"));

    const y = new Float64Array(entrants.map(({ answers }) => meanScore(answers)));
    const x = new Float64Array(entrants.map(({ user, fitted }) => (fitted.length > 0 ? NaN : predict(user))));
    const [powered, alone] = (["powered", "mean"] satisfies Observations["kind"][]).map((kind) => {
      const [control, treated] = estimateGroups({ kind, y, x }, variantOf, 2);
      const found = compareMeans(control, treated);
      return { ...found, half: found.fixed.width * found.standardError };
    });
    const liftError = Math.abs(powered.lift - effect / controlMean);
    sums.covered += Number(Math.abs(powered.difference - effect) <= powered.half);
    sums.liftCovered += Number(liftError <= powered.fixed.width * powered.relativeError);
    sums.surveyCovered += Number(Math.abs(alone.difference - effect) <= alone.half);
    sums.width += powered.half;
    sums.surveyWidth += alone.half;
  }
  return {
    covered: sums.covered / experiments,
    liftCovered: sums.liftCovered / experiments,
    surveyCovered: sums.surveyCovered / experiments,
    width: sums.width / sums.surveyWidth,
  };
}

function simulateUser(random: Random, treated: boolean): User {
  const [taste, habit] = [random.normal(0, 0.8), random.normal(0, 0.3)];
  const weeks = Array.from({ length: WEEKS }, () => {
    const enjoyment = taste + random.normal(0, 0.6) + (treated ? SEEN : 0);
    const rates = [2 + 0.5 * enjoyment, 0.5 + 0.6 * enjoyment, 1.5 - 0.4 * enjoyment];
    const features = rates.map((rate) => random.poisson(Math.exp(rate + habit)));
    const score = scoreOf(0.8 * enjoyment + (treated ? UNSEEN : 0) + random.normal(0, 0.6));
    return { features, score };
  });
  return { weeks, usualListens: mean(weeks.map(({ features }) => features[0])) };
}

/** From 1 to 5. */
function scoreOf(feeling: number): number {
  return Math.min(5, Math.max(1, Math.round(3 + feeling)));
}

/** On one answer each from 1,000 other users. A useless model is trees that have learnt answers given at random. */
function fitEarlier(random: Random, seed: number, useless: boolean): Forest {
  const byUser = Array.from({ length: 1000 }, () => simulateUser(random, false).weeks.slice(0, 1));
  if (useless) for (const [week] of byUser) week.score = scoreOf(random.normal());
  return fit(byUser, seed, useless);
}

function fit(byUser: Week[][], seed: number, overfits: boolean): Forest {
  const rows = byUser.flat();
  const table = {
    features: Float64Array.from(rows.flatMap(({ features }) => features)),
    columns: FEATURES,
    targets: Float64Array.from(rows, ({ score }) => score),
  };
  if (overfits) return boost(table, 200, seed);
  const users = Int32Array.from(byUser.flatMap((own, user) => own.map(() => user)));
  return trainSatisfaction({ ...table, users, groupOfColumn: [3, 3, 3], seed }).forest;
}

/** A user's mean prediction over their weeks, worked out once however often they are drawn. */
function meanPrediction(forest: Forest): (user: User) => number {
  const predict = compile(forest, FEATURES);
  const known = new Map<User, number>();
  return (user) => {
    const prediction = known.get(user) ?? mean(user.weeks.map(({ features }) => predict(features)));
    known.set(user, prediction);
    return prediction;
  };
}

function meanScore(weeks: Week[]): number {
  return mean(weeks.map(({ score }) => score));
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function reportSurveyCoverage(experiments: number): void {
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  for (const [name, setting] of Object.entries<SurveyCase>(SURVEY_CASES)) {
    // Fitting a model in every experiment is slow.
    const runs = name.endsWith("halfway") ? experiments : 2 * experiments;
    const { covered, liftCovered, surveyCovered, width } = surveyCoverage(runs, setting);
    // A treatment that changes who answers breaks what the method assumes.
    const isPromised = !name.endsWith("if treated");
    report(
      `Surveyed effect, ${name}`,
      `covered ${percent(covered)}, the lift ${percent(liftCovered)}, by the survey alone ${percent(surveyCovered)}; ` +
        `${width.toFixed(3)} of its width`,
      isPromised ? { text: "93%", met: covered >= 0.93 } : undefined,
    );
  }
}
