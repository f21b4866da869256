import { Arg, Args, Ctx, FieldResolver, ID, Int, Query, Resolver, Root } from "type-graphql";
import type { Connection } from "../../metrics/catalog/paging.js";
import { evaluation } from "../../metrics/concerts/evaluation.js";
import { headcounts } from "../../metrics/concerts/headcounts.js";
import { listConcerts } from "../../metrics/concerts/list-concerts.js";
import { showsOf } from "../../metrics/concerts/show.js";
import { groupTallies, tally, type Tally } from "../../metrics/concerts/tally.js";
import { visitorView } from "../../metrics/concerts/visitor-view.js";
import { publicTally } from "../../privacy/concerts.js";
import { findConcert, type Concert as StoredConcert } from "../../store/concerts/concert.js";
import { visitorsInOrder } from "../../store/concerts/visitors-in-order.js";
import { Track } from "../catalog/types.js";
import { PageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { SCAN, STATEMENT, USUAL } from "../costs.js";
import { batched, shared } from "../loaders.js";
import { Policy, type PublicCall } from "../policy.js";
import { ConcertMutations } from "./concert-mutations.js";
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
import { ProgramResolver } from "./program-resolver.js";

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
  concert(
    @Arg("name", () => String, { description: "As it was created." }) name: string,
    @Ctx() { reader }: Context,
  ): Promise<StoredConcert | null> {
    return findConcert(reader, name);
  }

  @Policy({ access: "aggregates" })
  @Query(() => ConcertConnection, { description: "The stored concerts by name, in code point order." })
  concerts(
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() { reader }: Context,
  ): Promise<Connection<StoredConcert>> {
    return listConcerts(reader, page);
  }

  @Policy({ access: "aggregates" })
  @FieldResolver(() => Int, { description: "The visitors who had a taste profile, and so have predictions." })
  async visitors(@Root() { key }: StoredConcert, @Ctx() context: Context): Promise<number> {
    return (await loadHeadcount(context, key)).visitors;
  }

  @Policy({ access: "aggregates" })
  @FieldResolver(() => Int, {
    description: "The other visitors. Their answers are tallied, but not evaluated.",
  })
  async visitorsWithoutProfile(@Root() { key }: StoredConcert, @Ctx() context: Context): Promise<number> {
    return (await loadHeadcount(context, key)).visitorsWithoutProfile;
  }

  @Policy({ access: "aggregates", rows: USUAL.songs, cost: { each: 100, once: STATEMENT } })
  @FieldResolver(() => [Track], { description: "In playing order." })
  async program(@Root() concert: StoredConcert, @Ctx() context: Context): Promise<Track[]> {
    return (await loadShow(context, concert)).songs;
  }

  @Policy({ access: "aggregates", rows: USUAL.pairs, cost: { each: 100, once: STATEMENT } })
  @FieldResolver(() => [ConcertPair], { description: "By number." })
  async pairs(@Root() concert: StoredConcert, @Ctx() context: Context): Promise<ConcertPair[]> {
    return (await loadShow(context, concert)).pairs;
  }

  @Policy({
    access: "aggregates",
    cost: { each: SCAN },
    publicly: async ({ view, context, source: { key }, answer }: PublicCall<StoredConcert, unknown, Tally>) =>
      publicTally(view.reader, key, await loadHeadcount(context, key), await answer()),
  })
  @FieldResolver(() => ConcertTally, { description: "The answers of all visitors, up to this moment." })
  async tally(@Root() concert: StoredConcert, @Ctx() context: Context): Promise<ConcertTally> {
    return tally(await loadShow(context, concert), await loadVisitors(context, concert.key));
  }

  @Policy({ access: "individuals", rows: USUAL.groups, cost: { each: SCAN } })
  @FieldResolver(() => [ConcertGroup], { description: "Largest first, then by label." })
  async groups(@Root() concert: StoredConcert, @Ctx() context: Context): Promise<ConcertGroup[]> {
    return groupTallies(await loadShow(context, concert), await loadVisitors(context, concert.key));
  }

  @Policy({ access: "individuals", cost: { each: STATEMENT } })
  @FieldResolver(() => ConcertVisitor, {
    nullable: true,
    description: "Null for a user who is not in the audience.",
  })
  async visitor(
    @Root() concert: StoredConcert,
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
    @Root() concert: StoredConcert,
    @Args(() => EvaluationArgs) args: EvaluationArgs,
    @Ctx() context: Context,
  ): Promise<ConcertEvaluation> {
    return evaluation(context.reader, concert, await loadVisitors(context, concert.key), args);
  }
}

export const CONCERTS = [ConcertResolver, ProgramResolver, ConcertMutations] as const;
