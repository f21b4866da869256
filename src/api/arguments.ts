import { Arg, ArgsType, Int } from "type-graphql";
import { Optional } from "./fields.js";
import { Day } from "./scalars.js";

export const SurfaceArg = Arg("surface", () => String, {
  nullable: true,
  description: "An event context, such as `discover_weekly`. Left out, the whole log.",
});

export const QuestionArg = Arg("question", () => String, {
  nullable: true,
  description:
    "The survey question. Left out: the unnamed one, else the only one, else that of the newest satisfaction model.",
});

export const VersionArg = Arg("version", () => Int, {
  nullable: true,
  description: "The model's version. Left out, the newest.",
});

export const SeedArg = Arg("seed", () => Int, {
  defaultValue: 1,
  description: "The seed of every random step.",
});

@ArgsType()
export class SeriesArgs {
  @Optional(() => Day, "Any day of the first week. Left out, the series is 12 weeks long.")
  from?: Date | null;

  @Optional(() => Day, "Any day of the last week. Left out, the week in which the log ends.")
  to?: Date | null;
}

/** The length of a short list that has no further pages. */
export function firstArg(most: number): ReturnType<typeof Arg> {
  return Arg("first", () => Int, { defaultValue: 10, description: `How many to return: 1 to ${most}.` });
}
