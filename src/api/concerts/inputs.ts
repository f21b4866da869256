import { Arg, ArgsType, Float, ID, InputType, Int } from "type-graphql";
import { MOST_PAIRS } from "../../metrics/concerts/contrasting-pairs.js";
import { DEFAULT_SPLIT, MOST_GROUPS } from "../../metrics/concerts/divide-audience.js";
import type { GroupStrategy } from "../../metrics/concerts/group-ranking.js";
import type { Choice } from "../../store/concerts/answers.js";
import { MOST_SONGS, MOST_VISITORS } from "../../store/concerts/concert.js";
import { UserFilter } from "../catalog/filters.js";
import { enumOf, Optional, Required } from "../fields.js";
import { CANDIDATES } from "../taste/resolvers.js";

const AUDIENCE = `The visitors: at most ${MOST_VISITORS} users, of whom at least one has a taste profile.`;
const GROUPS = `Left out, ${DEFAULT_SPLIT.count} groups by genre.`;

const GroupStrategyEnum = enumOf<GroupStrategy>(
  "GroupStrategy",
  "How visitors' ranks become an audience's.",
  {
    AVERAGE: "By the mean of their ranks, as in the study.",
    LEAST_MISERY: "By the worst of their ranks. Songs that tie are listed by the mean.",
  },
);

export const ChoiceEnum = enumOf<Choice>(
  "Choice",
  "Which song of a pair a visitor liked more. There is no middle.",
  {
    FIRST_MUCH_MORE: "Point 1 of 4.",
    FIRST_A_BIT_MORE: "Point 2 of 4.",
    SECOND_A_BIT_MORE: "Point 3 of 4.",
    SECOND_MUCH_MORE: "Point 4 of 4.",
  },
);

@InputType({
  description: "How to divide an audience: by the genres of their top tracks, or by an attribute.",
})
export class AudienceGrouping {
  @Required(
    () => Int,
    `The number of groups by genre, 1 to ${MOST_GROUPS}. There are fewer if there are fewer different tastes.`,
    DEFAULT_SPLIT.count,
  )
  count!: number;

  @Required(() => Int, "The seed of the clustering.", DEFAULT_SPLIT.seed)
  seed!: number;

  @Optional(
    () => String,
    `A user attribute with up to ${MOST_GROUPS} values, to make a group of each instead.`,
  )
  attribute?: string | null;
}

export const GroupingArg = Arg("by", () => AudienceGrouping, { nullable: true, description: GROUPS });

@ArgsType()
export class ProgramArgs {
  @Required(() => UserFilter, AUDIENCE)
  audience!: UserFilter;

  @Required(() => [ID], CANDIDATES)
  candidates!: string[];

  @Optional(() => Int, "The most songs that `program` holds. Left out, all that are not excluded.")
  size?: number | null;

  @Required(() => GroupStrategyEnum, "How the visitors' ranks are combined.", "AVERAGE")
  strategy!: GroupStrategy;

  @Optional(() => [ID], "Candidates that `program` and `pairs` must hold, however they rank.")
  required?: string[] | null;

  @Optional(() => [ID], "Candidates that are ranked, but kept out of `program` and `pairs`.")
  excluded?: string[] | null;
}

@ArgsType()
export class PairsArgs {
  @Required(() => Int, `The most pairs to propose, 1 to ${MOST_PAIRS}.`, 5)
  count!: number;

  @Required(() => Float, "The least `distance` between a pair's songs, 0 to 2.", 0.2)
  minDistance!: number;

  @Optional(() => AudienceGrouping, `The groups to split. ${GROUPS}`)
  groups?: AudienceGrouping | null;
}

@InputType({ description: "Two songs of a programme between which visitors will choose." })
class PairInput {
  @Required(() => ID, "The one that is played earlier.")
  first!: string;

  @Required(() => ID, "The one that is played later.")
  second!: string;
}

@InputType({ description: "A concert to store." })
export class ConcertInput {
  @Required(() => String, "One that no other concert has.")
  name!: string;

  @Required(() => UserFilter, AUDIENCE)
  audience!: UserFilter;

  @Required(
    () => [ID],
    `The ids of 2 to ${MOST_SONGS} different tracks with audio features, in playing order.`,
  )
  program!: string[];

  @Optional(
    () => [PairInput],
    "No song may be in two. Left out, songs 1 and 2 are a pair, then 3 and 4, and so on.",
  )
  pairs?: PairInput[] | null;

  @Optional(
    () => [ID],
    "The tracks that the programme was chosen from, so that each visitor's order of its songs stays as " +
      "`concertProgram` had it. Left out, the songs are matched against each other alone.",
  )
  candidates?: string[] | null;

  @Optional(() => AudienceGrouping, `The groups to store with the visitors. ${GROUPS}`)
  groups?: AudienceGrouping | null;
}

@InputType({
  description: "A visitor's rating of a song: one question or both. One left out keeps its earlier answer.",
})
export class RatingInput {
  @Required(() => ID, "A visitor of the concert.")
  userId!: string;

  @Required(() => ID, "A song of its programme.")
  trackId!: string;

  @Optional(() => Int, "How much they liked it, 1 to 5.")
  liking?: number | null;

  @Optional(() => Int, "How well it fitted their own taste, 1 to 5.")
  personalization?: number | null;
}

@InputType({ description: "A visitor's choice between the songs of a pair." })
export class ChoiceInput {
  @Required(() => ID, "A visitor of the concert.")
  userId!: string;

  @Required(() => Int, "The pair's number, from 1.")
  pair!: number;

  @Required(() => ChoiceEnum, "Which song they liked more.")
  choice!: Choice;
}

@ArgsType()
export class EvaluationArgs {
  @Optional(
    () => String,
    "A user attribute, or `age`, to add to each regression. With three or more values that are all numbers, " +
      "it is one term; else it has a term for each value but the first. Visitors who lack it are left out.",
  )
  attribute?: string | null;

  @Required(() => Boolean, "Whether to add the visitors' stored groups, in place of an attribute.", false)
  byGroup!: boolean;

  @Required(() => Boolean, "Whether the slope, too, may depend on the attribute or group.", false)
  interaction!: boolean;
}
