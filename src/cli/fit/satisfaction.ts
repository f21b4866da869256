import { Command, Option } from "commander";
import { grouped } from "../../runtime/text/grouped.js";
import {
  DEFAULT_CLUSTERS,
  fitGoals,
  MOST_CLUSTERS,
  type GoalOptions,
} from "../../metrics/goals/fit-goals.js";
import { fitSatisfaction, type SatisfactionOptions } from "../../metrics/satisfaction/fit-satisfaction.js";
import { printAligned } from "../align.js";
import { wholeNumber } from "../option-parsers.js";
import { withProgress } from "../with-progress.js";
import { withStore } from "../with-store.js";
import { seedOption } from "./options.js";

function surfaceOption(): Option {
  return new Option("--surface <context>", "the surface to fit on; left out, the whole log");
}

export const satisfaction = new Command("satisfaction")
  .description("learn to predict survey scores from a week's behaviour; fits the goals too if there are none")
  .addOption(surfaceOption())
  .option("--question <name>", "the survey question, if there are several")
  .addOption(seedOption())
  .addHelpText(
    "after",
    "\nExample:\n  reprise fit satisfaction --surface discover_weekly --question this_week",
  )
  .action(async (options: SatisfactionOptions) => {
    const { version, responses, forest, holdout, importance } = await withStore((store) =>
      withProgress("Fitting satisfaction", (report) => fitSatisfaction(store, options, report)),
    );
    console.log(
      `Satisfaction model version ${version}: ${forest.trees.length} trees on ${grouped(responses)} responses.`,
    );
    console.log(
      `On held-out users its error is ${holdout.rmse.toPrecision(3)}, and the mean's ${holdout.baselineRmse.toPrecision(3)}.`,
    );
    const gains = importance.map(({ group, gain }) => [group, `${(100 * gain).toFixed(0)}% of the gain`]);
    printAligned(gains, [1]);
  });

export const goals = new Command("goals")
  .description("cluster a surface's user-weeks into listening goals")
  .addOption(surfaceOption())
  .option("-k <number>", "the number of clusters", wholeNumber(1, MOST_CLUSTERS), DEFAULT_CLUSTERS)
  .addOption(seedOption())
  .addHelpText("after", "\nExample:\n  reprise fit goals --surface discover_weekly")
  .action(async (options: GoalOptions) => {
    const model = await withStore((store) =>
      withProgress("Fitting goals", (report) => fitGoals(store, options, report)),
    );
    console.log(`Goal model version ${model.version}, on ${grouped(model.userWeeks)} user-weeks:`);
    const rows = model.clusters.map(({ goal, share, profile }) => {
      const counts = Object.entries(profile).map(([name, mean]) => `${mean.toFixed(1)} ${name}`);
      return [goal ?? "(no goal)", `${(100 * share).toFixed(0)}%`, counts.join(", ")];
    });
    printAligned(rows, [1]);
  });
