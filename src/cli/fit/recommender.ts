import { InvalidArgumentError, Command, Option } from "commander";
import { grouped } from "../../runtime/text/grouped.js";
import { SAMPLE_SIZES } from "../../metrics/play-log/read-timed-log.js";
import {
  DEFAULT_EVALUATION,
  evaluateRecommender,
  type WeightingEvaluation,
  type EvaluationOptions,
  type Score,
  type Scores,
} from "../../metrics/recommend/evaluate.js";
import {
  DEFAULT_RECOMMENDER,
  fitRecommender,
  type RecommenderOptions,
} from "../../metrics/recommend/fit-recommender.js";
import { ALS_LIMITS, DEFAULT_ALS } from "../../metrics/recommend/settings.js";
import { WEIGHTINGS } from "../../metrics/recommend/weighting.js";
import { printAligned } from "../align.js";
import { wholeNumber } from "../option-parsers.js";
import { withProgress } from "../with-progress.js";
import { withStore } from "../with-store.js";
import { mostPlaysOption, seedOption } from "./options.js";

const { weighting, strength, regularization } = DEFAULT_RECOMMENDER;

function sizeOption(name: "factors" | "sweeps", description: string): Option {
  const [least, most] = ALS_LIMITS[name];
  return new Option(`--${name} <number>`, description)
    .argParser(wholeNumber(least, most))
    .default(DEFAULT_ALS[name]);
}

const FACTORS = sizeOption("factors", "the length of each vector");
const SWEEPS = sizeOption("sweeps", "passes over the users and the tracks");

/** A parser for a setting that need not be whole. */
function setting(name: "strength" | "regularization"): (text: string) => number {
  const [least, most] = ALS_LIMITS[name];
  return (text) => {
    if (Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a number from ${least} to ${most}.`);
  };
}

export const recommender = new Command("recommender")
  .description("fit the recommender to the whole log")
  .addOption(
    new Option("--weighting <name>", "how listens are weighed").choices(WEIGHTINGS).default(weighting),
  )
  .option("--strength <number>", "the mean of alpha times a history's weight", setting("strength"), strength)
  .option(
    "--regularization <number>",
    "the penalty on vectors' lengths",
    setting("regularization"),
    regularization,
  )
  .addOption(FACTORS)
  .addOption(SWEEPS)
  .addOption(seedOption())
  .addHelpText("after", "\nExample:\n  reprise fit recommender --weighting CERTAINTY --factors 64")
  .action(async (options: RecommenderOptions) => {
    const model = await withStore((store) =>
      withProgress("Fitting the recommender", (report) => fitRecommender(store, options, report)),
    );
    const [users, tracks, histories] = [model.users, model.tracks, model.histories].map(grouped);
    console.log(
      `Recommender version ${model.version}, weighted by ${model.weighting}: ${histories} histories of ${users} users and ${tracks} tracks.`,
    );
  });

const HEADINGS: Record<keyof Scores, string> = {
  recallAt10: "Recall@10",
  recallAt20: "Recall@20",
  ndcgAt10: "NDCG@10",
  ndcgAt20: "NDCG@20",
};

export const recommenderEvaluation = new Command("recommender-evaluation")
  .description(
    "test on a time split whether weighing listens by reliability helps; the recommender is not changed",
  )
  .option(
    "--strengths <list>",
    "the strengths to try, with commas between",
    (text) => text.split(",").map(setting("strength")),
    DEFAULT_EVALUATION.strengths,
  )
  .option(
    "--regularizations <list>",
    "the regularizations to try with each",
    (text) => text.split(",").map(setting("regularization")),
    DEFAULT_EVALUATION.regularizations,
  )
  .addOption(FACTORS)
  .addOption(SWEEPS)
  .addOption(mostPlaysOption(DEFAULT_EVALUATION.mostPlays, SAMPLE_SIZES.most))
  .addOption(seedOption())
  .addHelpText("after", "\nExample:\n  reprise fit recommender-evaluation --strengths 2,8,32")
  .action(async (options: EvaluationOptions) => {
    const evaluation = await withStore((store) =>
      withProgress("Evaluating", (report) => evaluateRecommender(store, options, report)),
    );
    const { version, users, testFrom } = evaluation;
    console.log(
      `Evaluation version ${version}, on ${grouped(users)} users from ${testFrom.slice(0, 10)}, with 95% intervals:`,
    );
    printAligned(scoreRows(evaluation));
    console.log(["", ...advice(evaluation)].join("\n"));
  });

function scoreRows({ popularity, weightings }: WeightingEvaluation): string[][] {
  const measures = Object.keys(HEADINGS) as (keyof Scores)[];
  const rows = [{ weighting: "popularity", scores: popularity }, ...weightings].map(
    ({ weighting, scores }) => [weighting, ...measures.map((measure) => shown(scores[measure]))],
  );
  return [["", ...Object.values(HEADINGS)], ...rows];
}

function advice({ comparison, weightings, factors, sweeps }: WeightingEvaluation): string[] {
  const { weighting, chosen } = weightings.reduce((a, b) =>
    b.chosen.tuningNdcg > a.chosen.tuningNdcg ? b : a,
  );
  return [
    `${comparison.verdict}: ${comparison.weighting} less ${comparison.baseline} is ${shown(comparison.difference)} in NDCG@10.`,
    "To fit what did best on the tuning part:",
    `  reprise fit recommender --weighting ${weighting} --strength ${chosen.strength} ` +
      `--regularization ${chosen.regularization} --factors ${factors} --sweeps ${sweeps}`,
  ];
}

function shown({ mean, interval }: Score): string {
  return `${mean.toFixed(4)} ± ${(interval.upper - mean).toFixed(4)}`;
}
