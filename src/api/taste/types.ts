import { Float, Int } from "type-graphql";
import { FEWEST_TOP_TRACKS, MOST_TOP_TRACKS } from "../../metrics/taste/top-tracks.js";
import { AUDIO_FEATURES } from "../../store/catalog/rows.js";
import { Track } from "../catalog/types.js";
import { enumOf, Required, type OnDemand } from "../fields.js";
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
export class FeatureMixture {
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
export class TopTrack {
  @Required(() => Int, "How often the user listened to it. Skips do not count.")
  listens!: number;
}

@IndividualType("The sound of one user's most listened-to tracks.")
export class TasteProfile {
  @Required(() => Int, `The number of top tracks, ${FEWEST_TOP_TRACKS} to ${MOST_TOP_TRACKS}.`)
  tracks!: number;

  @Policy({ rows: AUDIO_FEATURES.length })
  @Required(() => [FeatureMixture], "One for each audio feature.")
  mixtures!: FeatureMixture[];

  @Policy({ rows: 8 })
  @Required(() => [GenreShare], "The genres of the top tracks, commonest first.")
  genres!: OnDemand<GenreShare[]>;
}
