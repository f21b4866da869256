import { Command } from "commander";
import { grouped } from "../../runtime/text/grouped.js";
import {
  DEFAULT_FORECAST,
  fitForecast,
  LARGEST_SAMPLE,
  type ForecastOptions,
} from "../../metrics/forecast/fit-forecast.js";
import { printAligned } from "../align.js";
import { withStore } from "../with-store.js";
import { mostPlaysOption, seedOption } from "./options.js";

export const forecast = new Command("forecast")
  .description("learn when interest in a track rises and falls, and score that on the last 15% of the plays")
  .addOption(mostPlaysOption(DEFAULT_FORECAST.mostPlays, LARGEST_SAMPLE))
  .addOption(seedOption())
  .addHelpText("after", "\nExample:\n  reprise fit forecast")
  .action(async (options: ForecastOptions) => {
    const { version, plays, holdout } = await withStore((store) => fitForecast(store, options));
    const { logLoss, baselines, improvement } = holdout;
    const gain = `${Math.abs(100 * improvement).toFixed(1)}% ${improvement < 0 ? "above" : "below"}`;
    console.log(`Forecast model version ${version}, on ${grouped(plays)} repeat plays.`);
    console.log(`Log loss on the ${grouped(holdout.plays)} held out from ${holdout.from.slice(0, 10)}:`);
    printAligned([
      ["forecast", logLoss.toFixed(4), `${gain} the best of:`],
      ["overall rate", baselines.overallRate.toFixed(4)],
      ["exposure curve", baselines.exposureCurve.toFixed(4)],
      ["history's rate", baselines.historyRate.toFixed(4)],
    ]);
    console.log("Calibration:");
    const bins = holdout.calibration.map((bin) => [
      bin.predicted.toFixed(3),
      bin.observed.toFixed(3),
      grouped(bin.plays),
    ]);
    printAligned([["predicted", "observed", "plays"], ...bins], [0, 1, 2]);
  });
