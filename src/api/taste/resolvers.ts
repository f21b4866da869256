import { Arg, Ctx, FieldResolver, ID, Int, Resolver, Root } from "type-graphql";
import { MOST_CANDIDATES } from "../../metrics/taste/candidates.js";
import { describeTaste, firstTopTracks, type Taste } from "../../metrics/taste/describe-taste.js";
import { personalRankings } from "../../metrics/taste/personal-rankings.js";
import { profilesOf } from "../../metrics/taste/profiles.js";
import { FEWEST_TOP_TRACKS, MOST_TOP_TRACKS } from "../../metrics/taste/top-tracks.js";
import { trackByKey } from "../catalog/resolvers.js";
import { Track, User } from "../catalog/types.js";
import type { Context } from "../context.js";
import { candidateCount, pageSize } from "../costs.js";
import { batched, batchedBy } from "../loaders.js";
import { Policy } from "../policy.js";
import { RankedTrack, TasteProfile, TopTrack } from "./types.js";

export const CANDIDATES = `The ids of 1 to ${MOST_CANDIDATES} tracks with all four audio features. A repeated id counts once.`;

const loadTasteProfile = batched(profilesOf);
const loadPersonalRanking = batchedBy(personalRankings);

@Resolver(() => User)
class UserTasteResolver {
  @Policy({ access: "individuals", cost: { each: 500, once: 2000 } })
  @FieldResolver(() => TasteProfile, {
    nullable: true,
    description: `Null unless the user has listened to ${FEWEST_TOP_TRACKS} tracks that have audio features.`,
  })
  async taste(@Root() { key }: { key: number }, @Ctx() context: Context): Promise<TasteProfile | null> {
    const profile = await loadTasteProfile(context, key);
    return profile && describeTaste(profile);
  }
}

@Resolver(() => TasteProfile)
class TasteResolver {
  @Policy({ access: "individuals", rows: pageSize })
  @FieldResolver(() => [TopTrack], { description: "Most listened to first, then by id." })
  topTracks(
    @Root() { profile }: Taste,
    @Arg("first", () => Int, { description: `How many, up to ${MOST_TOP_TRACKS}.`, defaultValue: 20 })
    first: number,
  ): TopTrack[] {
    return firstTopTracks(profile, first);
  }

  @Policy({ access: "individuals", rows: candidateCount })
  @FieldResolver(() => [RankedTrack], {
    description:
      "Best match first, then by id. A score is N + 1 less the mean of the ranks on the four features.",
  })
  rank(
    @Root() { profile }: Taste,
    @Arg("candidates", () => [ID], { description: CANDIDATES }) candidates: string[],
    @Ctx() context: Context,
  ): Promise<RankedTrack[]> {
    return loadPersonalRanking(context, profile, candidates);
  }
}

@Resolver(() => TopTrack)
class TopTrackResolver {
  @Policy({ access: "individuals" })
  @FieldResolver(() => Track, { description: "The track." })
  track(@Root() { trackKey }: { trackKey: number }, @Ctx() context: Context): Promise<Track> {
    return trackByKey(context, trackKey);
  }
}

export const TASTE = [UserTasteResolver, TasteResolver, TopTrackResolver] as const;
