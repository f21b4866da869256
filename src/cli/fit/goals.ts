import { Command } from "commander";
import {
  DEFAULT_CLUSTERS,
  fitGoals,
  MOST_CLUSTERS,
  type GoalOptions,
} from "../../metrics/goals/fit-goals.js";
import { printAligned } from "../align.js";
import { grouped } from "../describe-counts.js";
import { wholeNumber } from "../whole-number.js";
import { withProgress } from "../with-progress.js";
import { withStore } from "../with-store.js";
import { seedOption, surfaceOption } from "./options.js";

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
