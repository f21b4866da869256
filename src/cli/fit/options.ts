import { Option, InvalidArgumentError } from "commander";
import { SAMPLE_SIZES } from "../../metrics/play-log/read-timed-log.js";
import { ALS_LIMITS, DEFAULT_ALS } from "../../metrics/recommend/settings.js";
import { wholeNumber } from "../whole-number.js";

export function seedOption(): Option {
  return new Option("--seed <number>", "the seed of every random step")
    .argParser(wholeNumber(0, 2 ** 31 - 1))
    .default(1);
}

export function surfaceOption(): Option {
  return new Option("--surface <context>", "the surface to fit on; left out, the whole log");
}

export function factorsOption(): Option {
  return new Option("--factors <number>", "the length of each vector")
    .argParser(wholeNumber(...ALS_LIMITS.factors))
    .default(DEFAULT_ALS.factors);
}

export function sweepsOption(): Option {
  return new Option("--sweeps <number>", "passes over the users and the tracks")
    .argParser(wholeNumber(...ALS_LIMITS.sweeps))
    .default(DEFAULT_ALS.sweeps);
}

export function mostPlaysOption(fallback: number, most: number): Option {
  return new Option("--most-plays <number>", "draw users at random until they have this many plays")
    .argParser(wholeNumber(SAMPLE_SIZES.least, most))
    .default(fallback);
}

/** A parser for a setting that need not be whole. */
export function setting(name: "strength" | "regularization"): (text: string) => number {
  const [least, most] = ALS_LIMITS[name];
  return (text) => {
    if (Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a number from ${least} to ${most}.`);
  };
}
