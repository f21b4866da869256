import { Arg, Args, Ctx, FieldResolver, ID, Int, Query, Resolver, Root } from "type-graphql";
import type { Connection } from "../../metrics/catalog/paging.js";
import { evaluation, type ConcertAssessment } from "../../metrics/concerts/evaluation.js";
import { listConcerts } from "../../metrics/concerts/list-concerts.js";
import { groupTallies, tally } from "../../metrics/concerts/tally.js";
import { visitorView } from "../../metrics/concerts/visitor-view.js";
import { findConcert, type Concert as StoredConcert } from "../../store/concerts/concert.js";
import { Track } from "../catalog/types.js";
import { PageArgs } from "../connection.js";
import type { Context } from "../context.js";
import {
  Concert,
  ConcertConnection,
  ConcertGroup,
  ConcertPair,
  ConcertTally,
  ConcertVisitor,
} from "./concert-types.js";
import { ConcertEvaluation } from "./evaluation-types.js";
import { EvaluationArgs } from "./inputs.js";

@Resolver(() => Concert)
export class ConcertResolver {
  @Query(() => Concert, {
    nullable: true,
    description: "One stored concert. Null if there is none of this name.",
  })
  concert(
    @Arg("name", () => String, { description: "As it was created." }) name: string,
    @Ctx() { reader }: Context,
  ): Promise<StoredConcert | null> {
    return findConcert(reader, name);
  }

  @Query(() => ConcertConnection, { description: "The stored concerts by name, in code point order." })
  concerts(
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() { reader }: Context,
  ): Promise<Connection<StoredConcert>> {
    return listConcerts(reader, page);
  }

  @FieldResolver(() => Int, { description: "The visitors who had a taste profile, and so have predictions." })
  async visitors(@Root() { key }: StoredConcert, @Ctx() { loaders }: Context): Promise<number> {
    return (await loaders.concertHeadcount(key)).visitors;
  }

  @FieldResolver(() => Int, {
    description: "The other visitors. Their answers are tallied, but not evaluated.",
  })
  async visitorsWithoutProfile(@Root() { key }: StoredConcert, @Ctx() { loaders }: Context): Promise<number> {
    return (await loaders.concertHeadcount(key)).visitorsWithoutProfile;
  }

  @FieldResolver(() => [Track], { description: "In playing order." })
  async program(@Root() concert: StoredConcert, @Ctx() { loaders }: Context): Promise<Track[]> {
    return (await loaders.concertShow(concert)).songs;
  }

  @FieldResolver(() => [ConcertPair], { description: "By number." })
  async pairs(@Root() concert: StoredConcert, @Ctx() { loaders }: Context): Promise<ConcertPair[]> {
    return (await loaders.concertShow(concert)).pairs;
  }

  @FieldResolver(() => ConcertTally, { description: "The answers of all visitors, up to this moment." })
  async tally(@Root() concert: StoredConcert, @Ctx() { loaders }: Context): Promise<ConcertTally> {
    return tally(await loaders.concertShow(concert), await loaders.concertVisitors(concert.key));
  }

  @FieldResolver(() => [ConcertGroup], { description: "Largest first, then by label." })
  async groups(@Root() concert: StoredConcert, @Ctx() { loaders }: Context): Promise<ConcertGroup[]> {
    return groupTallies(await loaders.concertShow(concert), await loaders.concertVisitors(concert.key));
  }

  @FieldResolver(() => ConcertVisitor, {
    nullable: true,
    description: "Null for a user who is not in the audience.",
  })
  async visitor(
    @Root() concert: StoredConcert,
    @Arg("id", () => ID, { description: "The user's id." }) id: string,
    @Ctx() { reader, loaders }: Context,
  ): Promise<ConcertVisitor | null> {
    return visitorView(reader, await loaders.concertShow(concert), id);
  }

  @FieldResolver(() => ConcertEvaluation, {
    description: "Whether the predictions worked, by the answers so far.",
  })
  async evaluation(
    @Root() concert: StoredConcert,
    @Args(() => EvaluationArgs) args: EvaluationArgs,
    @Ctx() { reader, loaders }: Context,
  ): Promise<ConcertAssessment> {
    return evaluation(reader, concert, await loaders.concertVisitors(concert.key), args);
  }
}
