import { Arg, Ctx, Mutation, Resolver } from "type-graphql";
import { createConcert } from "../../metrics/concerts/create-concert.js";
import { InvalidField } from "../../runtime/validation.js";
import { CHOICES, choiceAnswer, ratingAnswer, type VisitorAnswer } from "../../store/concerts/answers.js";
import { deleteConcert } from "../../store/concerts/delete-concert.js";
import { recordAnswers } from "../../store/concerts/record-answers.js";
import type { Context } from "../context.js";
import { FIT } from "../costs.js";
import { WriteReport } from "../ingest/types.js";
import { LARGEST_BATCH, validBatch } from "../ingest/valid-batch.js";
import { Policy } from "../policy.js";
import { Concert } from "./concert-types.js";
import { ChoiceInput, ConcertInput, RatingInput } from "./inputs.js";

const BATCH = `At most ${LARGEST_BATCH}, oldest first. One invalid item refuses them all.`;
const ConcertArg = Arg("concert", () => String, { description: "The concert's name." });

@Resolver()
export class ConcertMutations {
  @Policy({ access: "admin", cost: { each: FIT } })
  @Mutation(() => Concert, {
    description:
      "Stores a concert, and freezes each visitor's group and predicted ranks: later listening does not change them.",
  })
  createConcert(
    @Arg("input", () => ConcertInput, { description: "Its name, audience and programme." })
    input: ConcertInput,
    @Ctx() context: Context,
  ): Promise<Concert> {
    return context.mutate((store) => createConcert(store, input));
  }

  @Policy({ access: "ingest" })
  @Mutation(() => WriteReport, {
    description: "Stores ratings of songs. A visitor's second answer replaces their first.",
  })
  recordRatings(
    @ConcertArg concert: string,
    @Arg("ratings", () => [RatingInput], { description: BATCH }) ratings: RatingInput[],
    @Ctx() context: Context,
  ): Promise<WriteReport> {
    return record(context, concert, "ratings", validBatch("ratings", ratings, ratingAnswer));
  }

  @Policy({ access: "ingest" })
  @Mutation(() => WriteReport, {
    description: "Stores choices within pairs. A visitor's second answer replaces their first.",
  })
  recordChoices(
    @ConcertArg concert: string,
    @Arg("choices", () => [ChoiceInput], { description: BATCH }) choices: ChoiceInput[],
    @Ctx() context: Context,
  ): Promise<WriteReport> {
    const answers = validBatch("choices", choices, ({ userId, pair, choice }) =>
      choiceAnswer({ userId, pair, choice: CHOICES.indexOf(choice) + 1 }),
    );
    return record(context, concert, "choices", answers);
  }

  @Policy({ access: "admin" })
  @Mutation(() => Boolean, {
    description: "Removes a concert with its predictions and answers. Returns whether it existed.",
  })
  deleteConcert(
    @Arg("name", () => String, { description: "As it was created." }) name: string,
    @Ctx() context: Context,
  ): Promise<boolean> {
    return context.mutate((store) => store.write((writer) => deleteConcert(writer, name)));
  }
}

function record(
  context: Context,
  concert: string,
  list: string,
  answers: VisitorAnswer[],
): Promise<WriteReport> {
  const refuse = ({ field, value, expected }: InvalidField, index: number): never => {
    throw new InvalidField(`${list}[${index}].${field}`, value, expected);
  };
  return context.mutate((store) => store.write((writer) => recordAnswers(writer, concert, answers, refuse)));
}
