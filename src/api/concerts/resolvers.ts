import { Arg, Args, Ctx, FieldResolver, ID, Int, Mutation, Query, Resolver, Root } from "type-graphql";
import type { Connection } from "../../metrics/catalog/paging.js";
import { createConcert } from "../../metrics/concerts/create-concert.js";
import { evaluation } from "../../metrics/concerts/evaluation.js";
import { headcounts } from "../../metrics/concerts/headcounts.js";
import { listConcerts } from "../../metrics/concerts/list-concerts.js";
import { showsOf } from "../../metrics/concerts/show.js";
import { groupTallies, tally, type Tally } from "../../metrics/concerts/tally.js";
import { visitorView } from "../../metrics/concerts/visitor-view.js";
import { publicTally } from "../../privacy/concerts.js";
import { InvalidField } from "../../runtime/validation.js";
import { choiceAnswer, CHOICES, ratingAnswer, type VisitorAnswer } from "../../store/concerts/answers.js";
import { findConcert, type Concert as ConcertSource } from "../../store/concerts/concert.js";
import { deleteConcert } from "../../store/concerts/delete-concert.js";
import { recordAnswers } from "../../store/concerts/record-answers.js";
import { visitorsInOrder } from "../../store/concerts/visitors-in-order.js";
import { Track } from "../catalog/types.js";
import { PageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { FIT, SCAN, STATEMENT, USUAL } from "../costs.js";
import { LARGEST_BATCH, validBatch } from "../ingest/to-rows.js";
import { WriteReport } from "../ingest/types.js";
import { batched, shared } from "../loaders.js";
import { Policy, type PublicCall } from "../policy.js";
import {
  Concert,
  ConcertConnection,
  ConcertGroup,
  ConcertPair,
  ConcertTally,
  ConcertVisitor,
} from "./concert-types.js";
import { ConcertEvaluation } from "./evaluation-types.js";
import { ChoiceInput, ConcertInput, EvaluationArgs, RatingInput } from "./inputs.js";
import { ProgramResolver } from "./program.js";

const NameArg = Arg("name", () => String, { description: "As it was created." });

const loadShow = batched(showsOf);
const loadHeadcount = batched(headcounts);
const loadVisitors = shared(visitorsInOrder);

@Resolver(() => Concert)
class ConcertResolver {
  @Policy({ access: "aggregates" })
  @Query(() => Concert, {
    nullable: true,
    description: "One stored concert. Null if there is none of this name.",
  })
  concert(@NameArg name: string, @Ctx() { reader }: Context): Promise<ConcertSource | null> {
    return findConcert(reader, name);
  }

  @Policy({ access: "aggregates" })
  @Query(() => ConcertConnection, { description: "The stored concerts by name, in code point order." })
  concerts(
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() { reader }: Context,
  ): Promise<Connection<ConcertSource>> {
    return listConcerts(reader, page);
  }

  @Policy({ access: "aggregates" })
  @FieldResolver(() => Int, { description: "The visitors who had a taste profile, and so have predictions." })
  async visitors(@Root() { key }: ConcertSource, @Ctx() context: Context): Promise<number> {
    return (await loadHeadcount(context, key)).visitors;
  }

  @Policy({ access: "aggregates" })
  @FieldResolver(() => Int, {
    description: "The other visitors. Their answers are tallied, but not evaluated.",
  })
  async visitorsWithoutProfile(@Root() { key }: ConcertSource, @Ctx() context: Context): Promise<number> {
    return (await loadHeadcount(context, key)).visitorsWithoutProfile;
  }

  @Policy({ access: "aggregates", rows: USUAL.songs, cost: { each: 100, once: STATEMENT } })
  @FieldResolver(() => [Track], { description: "In playing order." })
  async program(@Root() concert: ConcertSource, @Ctx() context: Context): Promise<Track[]> {
    return (await loadShow(context, concert)).songs;
  }

  @Policy({ access: "aggregates", rows: USUAL.pairs, cost: { each: 100, once: STATEMENT } })
  @FieldResolver(() => [ConcertPair], { description: "By number." })
  async pairs(@Root() concert: ConcertSource, @Ctx() context: Context): Promise<ConcertPair[]> {
    return (await loadShow(context, concert)).pairs;
  }

  @Policy({
    access: "aggregates",
    cost: { each: SCAN },
    publicly: async ({ view, context, source: { key }, answer }: PublicCall<ConcertSource, unknown, Tally>) =>
      publicTally(view.reader, key, await loadHeadcount(context, key), await answer()),
  })
  @FieldResolver(() => ConcertTally, { description: "The answers of all visitors, up to this moment." })
  async tally(@Root() concert: ConcertSource, @Ctx() context: Context): Promise<ConcertTally> {
    return tally(await loadShow(context, concert), await loadVisitors(context, concert.key));
  }

  @Policy({ access: "individuals", rows: USUAL.groups, cost: { each: SCAN } })
  @FieldResolver(() => [ConcertGroup], { description: "Largest first, then by label." })
  async groups(@Root() concert: ConcertSource, @Ctx() context: Context): Promise<ConcertGroup[]> {
    return groupTallies(await loadShow(context, concert), await loadVisitors(context, concert.key));
  }

  @Policy({ access: "individuals", cost: { each: STATEMENT } })
  @FieldResolver(() => ConcertVisitor, {
    nullable: true,
    description: "Null for a user who is not in the audience.",
  })
  async visitor(
    @Root() concert: ConcertSource,
    @Arg("id", () => ID, { description: "The user's id." }) id: string,
    @Ctx() context: Context,
  ): Promise<ConcertVisitor | null> {
    return visitorView(context.reader, await loadShow(context, concert), id);
  }

  @Policy({ access: "individuals", cost: { each: 2 * SCAN } })
  @FieldResolver(() => ConcertEvaluation, {
    description: "Whether the predictions worked, by the answers so far.",
  })
  async evaluation(
    @Root() concert: ConcertSource,
    @Args(() => EvaluationArgs) args: EvaluationArgs,
    @Ctx() context: Context,
  ): Promise<ConcertEvaluation> {
    return evaluation(context.reader, concert, await loadVisitors(context, concert.key), args);
  }
}

const BATCH = `At most ${LARGEST_BATCH}, oldest first. One invalid item refuses them all.`;
const ConcertArg = Arg("concert", () => String, { description: "The concert's name." });

@Resolver()
class ConcertMutations {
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
  deleteConcert(@NameArg name: string, @Ctx() context: Context): Promise<boolean> {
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

export const CONCERTS = [ConcertResolver, ProgramResolver, ConcertMutations] as const;
