import { Command, Option } from "commander";
import {
  DEFAULT_RECOMMENDER,
  fitRecommender,
  type RecommenderOptions,
} from "../../metrics/recommend/fit-recommender.js";
import { WEIGHTINGS } from "../../metrics/recommend/weighting.js";
import { grouped } from "../describe-counts.js";
import { withProgress } from "../with-progress.js";
import { withStore } from "../with-store.js";
import { factorsOption, setting, sweepsOption, seedOption } from "./options.js";

const { weighting, strength, regularization } = DEFAULT_RECOMMENDER;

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
  .addOption(factorsOption())
  .addOption(sweepsOption())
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
