import { Float, Int } from "type-graphql";
import { GENRES_LISTED } from "../../metrics/concerts/audience-groups.js";
import { Track } from "../catalog/types.js";
import { USUAL, candidateCount } from "../costs.js";
import { Optional, Required } from "../fields.js";
import { IndividualType, Policy } from "../policy.js";
import { GenreShare, RankedTrack } from "../taste/types.js";

@IndividualType("The candidates, ranked for an audience.")
export class ConcertProgram {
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
export class AudienceGroup {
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
export class ContrastingPair {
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
