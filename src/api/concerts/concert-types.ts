import { Float, Int } from "type-graphql";
import { Track } from "../catalog/types.js";
import { connectionType } from "../connection.js";
import { SCAN, USUAL } from "../costs.js";
import { enumOf, Hidden, Optional, Required, type OnDemand } from "../fields.js";
import { AggregateType, IndividualType, Policy } from "../policy.js";
import { DateTime } from "../scalars.js";
import { ChoiceEnum } from "./inputs.js";

@AggregateType("A stored concert: its programme, its visitors' frozen predictions and their answers.")
export class Concert {
  @Required(() => String, "As it was created.")
  name!: string;

  @Required(() => DateTime, "When the predictions were frozen.")
  createdAt!: Date;
}

export const ConcertConnection = connectionType(Concert, "aggregates");

@AggregateType("Two songs of a concert between which its visitors choose.")
export class ConcertPair {
  @Required(() => Int, "From 1, as `ChoiceInput.pair` takes it.")
  number!: number;

  @Required(() => Track, "The one that is played earlier.")
  first!: Track;

  @Required(() => Track, "The one that is played later.")
  second!: Track;
}

@AggregateType("The answers to one question.")
class AnswerTally {
  @Required(() => Int, "How many visitors have answered.")
  responses!: number;

  @Policy({ rows: 5 })
  @Required(
    () => [Int],
    "How many gave each point of the scale, from 1: five for a rating, four for a choice.",
  )
  counts!: number[];

  @Optional(() => Float, "The mean point. Null before the first answer.")
  mean!: number | null;
}

const IF_HIDDEN = "Null if it is hidden.";
const UNPREDICTED = "Null if none has a taste profile.";

@AggregateType("The ratings of one song.")
class SongTally {
  @Required(() => Track, "The song.")
  track!: Track;

  @Policy({ access: "individuals" })
  @Optional(() => Float, `The mean of the visitors' frozen ranks; 1 is best. ${UNPREDICTED}`)
  predictedRank!: number | null;

  @Optional(() => AnswerTally, `How much they liked it. ${IF_HIDDEN}`)
  liking!: AnswerTally | null;

  @Optional(() => AnswerTally, `How well it fitted their taste. ${IF_HIDDEN}`)
  personalization!: AnswerTally | null;
}

@AggregateType("The choices between the songs of one pair.")
class PairTally {
  @Required(() => ConcertPair, "The pair.")
  pair!: ConcertPair;

  @Policy({ access: "individuals" })
  @Optional(() => Int, `The visitors who were predicted to prefer the first song. ${UNPREDICTED}`)
  predictedFirst!: number | null;

  @Policy({ access: "individuals" })
  @Optional(() => Int, `The visitors who were predicted to prefer the second song. ${UNPREDICTED}`)
  predictedSecond!: number | null;

  @Optional(() => AnswerTally, `In the order of \`Choice\`. ${IF_HIDDEN}`)
  choices!: AnswerTally | null;
}

@AggregateType("The answers so far, of visitors with or without a taste profile.")
export class ConcertTally {
  @Optional(() => Int, "The visitors who have answered anything. Null if it is hidden.")
  respondents!: number | null;

  @Policy({ rows: USUAL.songs })
  @Required(() => [SongTally], "In playing order.")
  songs!: SongTally[];

  @Policy({ rows: USUAL.pairs })
  @Required(() => [PairTally], "By number.")
  pairs!: PairTally[];

  @Hidden("they are null. All are, once a visitor has been erased.")
  hidden?: boolean;
}

@IndividualType("A group of a concert's visitors, as it was stored.")
export class ConcertGroup {
  @Required(() => String, "Its leading genres, or an attribute's value.")
  label!: string;

  @Required(() => Int, "How many visitors it has.")
  size!: number;

  @Policy({ cost: { each: SCAN / 10 } })
  @Required(() => ConcertTally, "Their answers so far.")
  tally!: OnDemand<ConcertTally>;
}

const PairSideEnum = enumOf("PairSide", "One song of a pair.", {
  FIRST: "The one that is played earlier.",
  SECOND: "The one that is played later.",
});

@IndividualType("One song, for one visitor.")
class VisitorSong {
  @Required(() => Track, "The song.")
  track!: Track;

  @Optional(
    () => Float,
    "Its frozen rank among the programme's songs; 1 is best. Null without a taste profile.",
  )
  predictedRank!: number | null;

  @Optional(() => Int, "1 to 5. Null until they answer.")
  liking!: number | null;

  @Optional(() => Int, "1 to 5. Null until they answer.")
  personalization!: number | null;
}

@IndividualType("One pair, for one visitor.")
class VisitorPair {
  @Required(() => ConcertPair, "The pair.")
  pair!: ConcertPair;

  @Optional(
    () => PairSideEnum,
    "The song that they were predicted to prefer. Show it only once they have chosen, or it sways the choice. " +
      "Null for equal ranks, and without a taste profile.",
  )
  predicted!: string | null;

  @Optional(() => ChoiceEnum, "Null until they answer.")
  choice!: string | null;
}

@IndividualType("One visitor's predictions and answers, as their own app would show them.")
export class ConcertVisitor {
  @Optional(() => String, "Their group's label. Null if they are in none.")
  group!: string | null;

  @Policy({ rows: USUAL.songs })
  @Required(() => [VisitorSong], "In playing order.")
  songs!: VisitorSong[];

  @Policy({ rows: USUAL.pairs })
  @Required(() => [VisitorPair], "By number.")
  pairs!: VisitorPair[];
}
