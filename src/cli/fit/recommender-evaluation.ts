import { Command } from "commander";
import { SAMPLE_SIZES } from "../../metrics/play-log/read-timed-log.js";
import {
  DEFAULT_EVALUATION,
  evaluateRecommender,
  type WeightingEvaluation,
  type EvaluationOptions,
  type Score,
  type Scores,
} from "../../metrics/recommend/evaluate.js";
import { printAligned } from "../align.js";
import { grouped } from "../describe-counts.js";
import { withProgress } from "../with-progress.js";
import { withStore } from "../with-store.js";
import { factorsOption, mostPlaysOption, setting, sweepsOption, seedOption } from "./options.js";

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
  .addOption(factorsOption())
  .addOption(sweepsOption())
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
