import { Float, Int } from "type-graphql";
import { USUAL } from "../costs.js";
import { Optional, Required, type OnDemand } from "../fields.js";
import { Interval } from "../interval.js";
import { IndividualType, Policy } from "../policy.js";

@IndividualType("One fixed effect of a regression.")
class RegressionTerm {
  @Required(
    () => String,
    "Such as `intercept`, `rank`, `plan=premium` or, for an interaction, `rank:plan=premium`.",
  )
  name!: string;

  @Required(() => Float, "In points of the scale, for each unit of the term.")
  estimate!: number;

  @Required(() => Float, "In the same unit.")
  standardError!: number;

  @Required(() => Int, "From the answers if the term varies within visitors, else from the visitors.")
  degreesOfFreedom!: number;

  @Required(() => Interval, "Student's.")
  interval!: Interval;

  @Required(() => Float, "Two-sided, against 0.")
  pValue!: number;
}

@IndividualType("A regression with a random intercept for each visitor, fitted by REML.")
class RandomInterceptFit {
  @Required(
    () => RegressionTerm,
    "The predictor's term. With an interaction, it is the slope at `reference`.",
  )
  slope!: RegressionTerm;

  @Policy({ rows: 4 })
  @Required(
    () => [RegressionTerm],
    "The intercept, the slope, the attribute's terms, then their interactions.",
  )
  terms!: RegressionTerm[];

  @Optional(() => String, "The attribute's first value, or its mean if it is a number. Null without one.")
  reference!: string | null;

  @Optional(
    () => Float,
    "Of the visitors' intercepts, in points squared. Null if each answered once: the fit is then least squares.",
  )
  visitorVariance!: number | null;

  @Required(() => Float, "In points squared.")
  residualVariance!: number;
}

@IndividualType("The answers at one value of the predictor.")
class MeanAnswer {
  @Required(() => Float, "A rank, or a difference of ranks.")
  predictor!: number;

  @Required(() => Int, "How many answers.")
  responses!: number;

  @Required(() => Float, "Their mean point.")
  mean!: number;
}

@IndividualType("How the answers to a question depend on what was predicted.")
class AnswerRegression {
  @Required(
    () => Int,
    "The answers that enter it: those of visitors with a taste profile, and the attribute if any.",
  )
  responses!: number;

  @Required(() => Int, "The visitors who gave them.")
  visitors!: number;

  @Optional(() => RandomInterceptFit, "Null where `noFitReason` says why.")
  fit!: RandomInterceptFit | null;

  @Optional(() => String, "Null if there is a fit.")
  noFitReason!: string | null;

  @Policy({ rows: USUAL.songs })
  @Required(() => [MeanAnswer], "The plain means, by rising predictor, whatever the attribute.")
  means!: OnDemand<MeanAnswer[]>;
}

@IndividualType("A row of a confusion matrix. Much more and a bit more count alike.")
class ChosenSongs {
  @Required(() => Int, "Choices of the first song.")
  choseFirst!: number;

  @Required(() => Int, "Choices of the second song.")
  choseSecond!: number;
}

@IndividualType("How often visitors chose the song that was predicted for them.")
class PairPredictions {
  @Required(() => ChosenSongs, "Where the first song had the better rank.")
  predictedFirst!: ChosenSongs;

  @Required(() => ChosenSongs, "Where the second song had the better rank.")
  predictedSecond!: ChosenSongs;

  @Required(() => Int, "Choices between songs of equal rank, which are left out.")
  ties!: number;

  @Required(() => Float, "The share of choices that went as predicted.")
  accuracy!: number;

  @Required(() => Interval, "Clopper and Pearson's exact interval, which takes the choices as independent.")
  accuracyInterval!: Interval;

  @Required(() => Float, "The accuracy of always naming the side, first or second, that was chosen more.")
  noInformationRate!: number;

  @Required(() => Float, "One-sided and exact, of an accuracy above `noInformationRate`.")
  pValue!: number;

  @Optional(() => Float, "The share of the second song's choices that were predicted. Null if it had none.")
  sensitivity!: number | null;

  @Optional(() => Float, "The share of the first song's choices that were predicted. Null if it had none.")
  specificity!: number | null;
}

@IndividualType("Whether the frozen ranks predicted the visitors' answers.")
export class ConcertEvaluation {
  @Required(() => AnswerRegression, "Liking on `rank`. The slope is below 0 if the predictions worked.")
  liking!: OnDemand<AnswerRegression>;

  @Required(
    () => AnswerRegression,
    "Personalization on `rank`. The slope is below 0 if the predictions worked.",
  )
  personalization!: OnDemand<AnswerRegression>;

  @Required(
    () => AnswerRegression,
    "The choice, 1 to 4, on `rankDifference`: the first song's rank less the second's. " +
      "The slope is above 0 if the predictions worked.",
  )
  choices!: OnDemand<AnswerRegression>;

  @Optional(
    () => PairPredictions,
    "Null without a choice between songs of unequal rank, or from too few for this key.",
  )
  pairPredictions!: OnDemand<PairPredictions | null>;
}
