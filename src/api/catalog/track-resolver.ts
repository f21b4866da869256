import { FieldResolver, Resolver, Root } from "type-graphql";
import { AUDIO_FEATURES } from "../../store/catalog/rows.js";
import type { Track as StoredTrack } from "../../store/catalog/track.js";
import { AudioFeatures, Track } from "./types.js";

@Resolver(() => Track)
export class TrackResolver {
  @FieldResolver(() => AudioFeatures, { nullable: true, description: "Null unless the track has all four." })
  audioFeatures(@Root() track: StoredTrack): StoredTrack | null {
    return AUDIO_FEATURES.every((feature) => track[feature] !== null) ? track : null;
  }
}
