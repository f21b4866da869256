import { Arg, Ctx, FieldResolver, Float, ID, Int, Resolver, Root } from "type-graphql";
import { MOST_CANDIDATES } from "../../metrics/taste/candidates.js";
import { describeTaste, firstTopTracks, type Taste } from "../../metrics/taste/describe-taste.js";
import { personalRankings } from "../../metrics/taste/personal-rankings.js";
import { profilesOf } from "../../metrics/taste/profiles.js";
import { FEWEST_TOP_TRACKS, MOST_TOP_TRACKS } from "../../metrics/taste/top-tracks.js";
import { AUDIO_FEATURES } from "../../store/catalog/rows.js";
import { trackByKey } from "../catalog/resolvers.js";
import { Track, User } from "../catalog/types.js";
import type { Context } from "../context.js";
import { candidateCount, pageSize } from "../costs.js";
import { enumOf, Required, type OnDemand } from "../fields.js";
import { batched, batchedBy } from "../loaders.js";
import { IndividualType, Policy } from "../policy.js";

const AudioFeatureEnum = enumOf("AudioFeature", "One of the four scales of `AudioFeatures`.", {
  ACOUSTICNESS: "How acoustic a track is.",
  DANCEABILITY: "How easy it is to dance to.",
  ENERGY: "How intense it is.",
  VALENCE: "How cheerful it is.",
});

@IndividualType("One Gaussian of a mixture.")
class MixtureComponent {
  @Required(() => Float, "Its share of the top tracks. A mixture's weights sum to 1.")
  weight!: number;

  @Required(() => Float, "On the feature's scale, 0 to 1.")
  mean!: number;

  @Required(() => Float, "At least 0.001.")
  variance!: number;
}

@IndividualType("How a listener's top tracks are spread over one audio feature.")
class FeatureMixture {
  @Required(() => AudioFeatureEnum, "Which feature.")
  feature!: string;

  @Policy({ rows: 3 })
  @Required(() => [MixtureComponent], "1 to 9 of them, by rising mean.")
  components!: MixtureComponent[];

  @Required(
    () => Float,
    "The Bayesian information criterion, by which their number was chosen. Lower is better.",
  )
  bic!: number;
}

@IndividualType("A candidate's place among N candidates.")
export class RankedTrack {
  @Required(() => Track, "The candidate.")
  track!: Track;

  @Required(() => Float, "1 is best. Equal scores share the mean of their ranks.")
  rank!: number;

  @Required(() => Float, "From 1 to N; higher is better. It is relative to the other candidates.")
  score!: number;
}

@IndividualType("How much of some listening is of one genre.")
export class GenreShare {
  @Required(() => String, "As `Track.genre` gives it.")
  genre!: string;

  @Required(() => Float, "Its share of the top tracks, 0 to 1. In a group, the mean over the visitors.")
  share!: number;
}

@IndividualType("A track that a taste profile is fitted on.")
class TopTrack {
  @Required(() => Int, "How often the user listened to it. Skips do not count.")
  listens!: number;
}

@IndividualType("The sound of one user's most listened-to tracks.")
class TasteProfile {
  @Required(() => Int, `The number of top tracks, ${FEWEST_TOP_TRACKS} to ${MOST_TOP_TRACKS}.`)
  tracks!: number;

  @Policy({ rows: AUDIO_FEATURES.length })
  @Required(() => [FeatureMixture], "One for each audio feature.")
  mixtures!: FeatureMixture[];

  @Policy({ rows: 8 })
  @Required(() => [GenreShare], "The genres of the top tracks, commonest first.")
  genres!: OnDemand<GenreShare[]>;
}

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
