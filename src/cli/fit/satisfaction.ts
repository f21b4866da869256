import { Command } from "commander";
import { fitSatisfaction, type SatisfactionOptions } from "../../metrics/satisfaction/fit-satisfaction.js";
import { printAligned } from "../align.js";
import { grouped } from "../describe-counts.js";
import { withProgress } from "../with-progress.js";
import { withStore } from "../with-store.js";
import { seedOption, surfaceOption } from "./options.js";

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
