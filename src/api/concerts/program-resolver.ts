import { Args, Ctx, FieldResolver, Query, Resolver, Root } from "type-graphql";
import { audienceGroups } from "../../metrics/concerts/audience-groups.js";
import { contrastingPairs, MOST_PAIRS } from "../../metrics/concerts/contrasting-pairs.js";
import { concertProgram, type Program } from "../../metrics/concerts/program.js";
import type { Context } from "../context.js";
import { FIT, SCAN, USUAL, boundedCount } from "../costs.js";
import { Policy } from "../policy.js";
import { GroupingArg, PairsArgs, ProgramArgs, type AudienceGrouping } from "./inputs.js";
import { AudienceGroup, ConcertProgram, ContrastingPair } from "./program-types.js";

@Resolver(() => ConcertProgram)
export class ProgramResolver {
  @Policy({ access: "individuals", cost: { each: FIT / 2 } })
  @Query(() => ConcertProgram, {
    description: "Ranks the songs that performers know by how well they match an audience's taste profiles.",
  })
  concertProgram(@Args(() => ProgramArgs) args: ProgramArgs, @Ctx() { reader }: Context): Promise<Program> {
    return concertProgram(reader, args);
  }

  @Policy({ access: "individuals", rows: USUAL.groups, cost: { each: 4 * SCAN } })
  @FieldResolver(() => [AudienceGroup], {
    description:
      "Largest first. A visitor whose top tracks have no genre, or who lacks the attribute, is in none.",
  })
  groups(
    @Root() program: Program,
    @GroupingArg by: AudienceGrouping | null,
    @Ctx() { reader }: Context,
  ): Promise<AudienceGroup[]> {
    return audienceGroups(reader, program, by);
  }

  @Policy({
    access: "individuals",
    rows: (scope) => boundedCount(scope.count, 5, MOST_PAIRS),
    cost: { each: 4 * SCAN },
  })
  @FieldResolver(() => [ContrastingPair], {
    description:
      "Pairs of the songs in `program`, no song twice: those with a required song first, then by `split` times " +
      "`distance`. Fewer than `count` if no more pairs split the groups.",
  })
  pairs(
    @Root() program: Program,
    @Args(() => PairsArgs) args: PairsArgs,
    @Ctx() { reader }: Context,
  ): Promise<ContrastingPair[]> {
    return contrastingPairs(reader, program, args);
  }
}
