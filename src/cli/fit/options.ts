import { Option } from "commander";
import { SAMPLE_SIZES } from "../../metrics/play-log/read-timed-log.js";
import { wholeNumber } from "../option-parsers.js";

export function seedOption(): Option {
  return new Option("--seed <number>", "the seed of every random step")
    .argParser(wholeNumber(0, 2 ** 31 - 1))
    .default(1);
}

export function mostPlaysOption(fallback: number, most: number): Option {
  return new Option("--most-plays <number>", "draw users at random until they have this many plays")
    .argParser(wholeNumber(SAMPLE_SIZES.least, most))
    .default(fallback);
}
