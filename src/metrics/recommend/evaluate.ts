import { inWorker } from "../../runtime/in-worker.js";
import { badInput, RepriseError, within } from "../../runtime/reprise-error.js";
import { around, type Interval } from "../../stats/inference/interval.js";
import { Moments } from "../../stats/inference/moments.js";
import { criticalT } from "../../stats/inference/student.js";
import type { Store } from "../../store/db/store.js";
import { ModelKind, type Fitted } from "../../store/models/model-kind.js";
import { readTimedLog, SAMPLE_SIZES } from "../play-log/read-timed-log.js";
import { Contest, type WeightingOutcome, type UserScores } from "./contest.js";
import { ALS_LIMITS, checkSettings, DEFAULT_ALS, type AlsSettings } from "./settings.js";
import { TIME_SPLIT } from "./time-split.js";
import { RULES, WEIGHTINGS, type Weighting } from "./weighting.js";

export interface EvaluationOptions extends Pick<AlsSettings, "factors" | "sweeps" | "seed"> {
  /** Every pair of these is tried for every weighting. */
  strengths: number[];
  regularizations: number[];
  mostPlays: number;
}

export const DEFAULT_EVALUATION: EvaluationOptions = {
  factors: DEFAULT_ALS.factors,
  sweeps: DEFAULT_ALS.sweeps,
  seed: DEFAULT_ALS.seed,
  strengths: [1, 4, 16],
  regularizations: [10, 50],
  mostPlays: 2_000_000,
};

export const MOST_VALUES_TO_TRY = 6;
const FEWEST_USERS = 25;

export interface Score {
  mean: number;
  interval: Interval;
}

export type Scores = Record<keyof UserScores, Score>;

export type WeightingVerdict = "HELPS" | "HURTS" | "INCONCLUSIVE";

export interface WeightingEvaluation extends EvaluationOptions {
  plays: number;
  /** ISO 8601. */
  tuningFrom: string;
  testFrom: string;
  tuningUsers: number;
  users: number;
  popularity: Scores;
  weightings: (Omit<WeightingOutcome, "scores"> & { baseline: boolean; scores: Scores })[];
  comparison: { weighting: Weighting; baseline: Weighting; difference: Score; verdict: WeightingVerdict };
}

export const EVALUATIONS = new ModelKind<WeightingEvaluation>("recommender-evaluation");

/** Scores every weighting on a time split of the log, and stores the result as the next version. */
export async function evaluateRecommender(
  store: Store,
  options: EvaluationOptions,
  onProgress?: (done: number, total: number) => void,
): Promise<Fitted<WeightingEvaluation>> {
  const settings = settingsToTry(options);
  const { log } = await store.read((reader) => readTimedLog(reader, options));
  const split = await inWorker(TIME_SPLIT, log);
  if (Math.min(split.tuning.length, split.test.length) < FEWEST_USERS) {
    throw new RepriseError(
      "NOT_ENOUGH_DATA",
      `An evaluation needs ${FEWEST_USERS} users who listen to a track that is new to them in each of the ` +
        `log's last two parts; there are ${split.tuning.length} and ${split.test.length}.`,
    );
  }
  let sweeps = 0;
  const onSweep = (): void => onProgress?.(++sweeps, WEIGHTINGS.length * settings.length * options.sweeps);
  const contests = await Promise.all(WEIGHTINGS.map((weighting) => Contest.of(split, weighting)));
  const outcomes = await Promise.all(contests.map((contest) => contest.enter(settings, onSweep)));
  const evaluation: WeightingEvaluation = {
    ...options,
    plays: log.times.length,
    tuningFrom: new Date(split.tuningFrom).toISOString(),
    testFrom: new Date(split.testFrom).toISOString(),
    tuningUsers: split.tuning.length,
    users: split.test.length,
    popularity: overUsers(contests[0].popularity()),
    weightings: outcomes.map((outcome) => ({
      ...outcome,
      baseline: RULES[outcome.weighting].baseline,
      scores: overUsers(outcome.scores),
    })),
    comparison: compare(outcomes),
  };
  return store.write((writer) => EVALUATIONS.save(writer, null, evaluation));
}

function settingsToTry(options: EvaluationOptions): AlsSettings[] {
  checkSettings(options);
  within("mostPlays", options.mostPlays, SAMPLE_SIZES.least, SAMPLE_SIZES.most);
  const [strengths, regularizations] = (["strength", "regularization"] as const).map((name) => {
    const [values, [least, most]] = [options[`${name}s`], ALS_LIMITS[name]];
    if (values.length === 0 || values.length > MOST_VALUES_TO_TRY)
      throw badInput(`${name}s`, values.slice(0, 10), `1 to ${MOST_VALUES_TO_TRY} values`);
    return values.map((value, index) => within(`${name}s[${index}]`, value, least, most));
  });
  return strengths.flatMap((strength) =>
    regularizations.map((regularization) => ({ ...options, strength, regularization })),
  );
}

/** Both sides are picked on the tuning part, so the test makes one comparison and needs no correction. */
function compare(outcomes: WeightingOutcome[]): WeightingEvaluation["comparison"] {
  const ranked = outcomes.toSorted((a, b) => b.chosen.tuningNdcg - a.chosen.tuningNdcg);
  const [challenger] = ranked.filter(({ weighting }) => !RULES[weighting].baseline);
  const [baseline] = ranked.filter(({ weighting }) => RULES[weighting].baseline);
  const difference = scoreOf(
    challenger.scores.ndcgAt10.map((score, user) => score - baseline.scores.ndcgAt10[user]),
  );
  const { lower, upper } = difference.interval;
  const verdict = lower > 0 ? "HELPS" : upper < 0 ? "HURTS" : "INCONCLUSIVE";
  return { weighting: challenger.weighting, baseline: baseline.weighting, difference, verdict };
}

function overUsers(scores: UserScores): Scores {
  return Object.fromEntries(
    Object.entries(scores).map(([name, values]) => [name, scoreOf(values)]),
  ) as Scores;
}

function scoreOf(values: number[]): Score {
  const moments = new Moments();
  for (const value of values) moments.add(value);
  const { n, mean, variance } = moments.mean();
  return { mean, interval: around(mean, criticalT(n - 1) * Math.sqrt(variance)) };
}
