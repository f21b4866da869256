import { within } from "../../runtime/reprise-error.js";
import type { BestMixture } from "../../stats/clustering/best-mixture.js";
import { AUDIO_FEATURES } from "../../store/catalog/rows.js";
import { genreShares, type GenreShare } from "./genre-shares.js";
import type { Profile } from "./profiles.js";
import { MOST_TOP_TRACKS } from "./top-tracks.js";

export interface Taste {
  profile: Profile;
  tracks: number;
  mixtures: (BestMixture & { feature: string })[];
  genres: () => GenreShare[];
}

export function describeTaste(profile: Profile): Taste {
  return {
    profile,
    tracks: profile.keys.length,
    mixtures: profile.mixtures.map((mixture, at) => ({
      feature: AUDIO_FEATURES[at].toUpperCase(),
      ...mixture,
    })),
    genres: () => genreShares([profile]),
  };
}

export function firstTopTracks(
  { keys, listens }: Profile,
  first: number,
): { trackKey: number; listens: number }[] {
  within("first", first, 0, MOST_TOP_TRACKS);
  return keys.slice(0, first).map((trackKey, index) => ({ trackKey, listens: listens[index] }));
}
