import { Args, Ctx, FieldResolver, Float, Int, Query, Resolver, Root } from "type-graphql";
import { audienceGroups, GENRES_LISTED } from "../../metrics/concerts/audience-groups.js";
import { contrastingPairs, MOST_PAIRS } from "../../metrics/concerts/contrasting-pairs.js";
import { concertProgram, type Program } from "../../metrics/concerts/program.js";
import { Track } from "../catalog/types.js";
import type { Context } from "../context.js";
import { boundedCount, candidateCount, FIT, SCAN, USUAL } from "../costs.js";
import { Optional, Required } from "../fields.js";
import { IndividualType, Policy } from "../policy.js";
import { GenreShare, RankedTrack } from "../taste/resolvers.js";
import { GroupingArg, PairsArgs, ProgramArgs, type AudienceGrouping } from "./inputs.js";

@IndividualType("The candidates, ranked for an audience.")
class ConcertProgram {
  @Required(() => Int, "The visitors with a taste profile, on whom the ranking rests.")
  visitors!: number;

  @Required(() => Int, "The other visitors, who are left out.")
  visitorsWithoutProfile!: number;

  @Policy({ rows: candidateCount })
  @Required(() => [RankedTrack], "Every candidate, best first. A score is N + 1 less the strategy's rank.")
  ranking!: RankedTrack[];

  @Policy({ rows: candidateCount })
  @Required(() => [Track], "The required songs and the best of the others, up to `size`; best first.")
  program!: Track[];
}

@IndividualType("Visitors with like tastes, or with the same value of an attribute.")
class AudienceGroup {
  @Required(() => String, "Its leading genres, or the attribute's value. No two groups share one.")
  label!: string;

  @Required(() => Int, "How many it has, all with a taste profile.")
  visitors!: number;

  @Optional(() => Float, "In years. Null if none has an age, or too few for this key.")
  meanAge!: number | null;

  @Policy({ rows: GENRES_LISTED })
  @Required(() => [GenreShare], `Up to ${GENRES_LISTED} genres of their top tracks, commonest first.`)
  genres!: GenreShare[];

  @Policy({ rows: candidateCount })
  @Required(() => [RankedTrack], "Every candidate, best for this group first, by the programme's strategy.")
  ranking!: RankedTrack[];
}

@IndividualType("How one group ranks the songs of a pair among all candidates.")
class GroupPairRanks {
  @Required(() => String, "The group's label.")
  label!: string;

  @Required(() => Float, "Of the first song. 1 is best.")
  firstRank!: number;

  @Required(() => Float, "Of the second song. 1 is best.")
  secondRank!: number;
}

@IndividualType("Two songs that sound different, each of which part of the audience should prefer.")
class ContrastingPair {
  @Required(() => Track, "The one that ranks higher for the whole audience.")
  first!: Track;

  @Required(() => Track, "The other.")
  second!: Track;

  @Required(() => Float, "The Euclidean distance between their four audio features, 0 to 2.")
  distance!: number;

  @Required(
    () => Float,
    "In ranks: a song's lead in the groups that prefer it, times their share of the visitors, for the song " +
      "where that is less. 0 if all groups agree, which only a pair with a required song can have.",
  )
  split!: number;

  @Policy({ rows: USUAL.groups })
  @Required(() => [GroupPairRanks], "Largest group first.")
  groups!: GroupPairRanks[];
}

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
