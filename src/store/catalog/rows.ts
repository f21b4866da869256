export const AUDIO_FEATURES = ["acousticness", "danceability", "energy", "valence"] as const;
export type AudioFeature = (typeof AUDIO_FEATURES)[number];

/** In an update, null removes the attribute. */
export type Attributes = Record<string, string | null>;

/** A field that is absent keeps its stored value; null clears it. */
export interface UserRow {
  id: string;
  /** From when the row holds, in milliseconds since 1970. Left out, it holds for all time. */
  since?: number;
  age?: number | null;
  attributes?: Attributes;
}

/** A field that is absent keeps its stored value; null clears it. Audio features run from 0 to 1. */
export interface TrackRow extends Partial<Record<AudioFeature, number | null>> {
  id: string;
  title?: string | null;
  artist?: string | null;
  album?: string | null;
  genre?: string | null;
  /** As 2026-08-03. */
  releaseDate?: string | null;
  attributes?: Attributes;
}

/**
 * Where a track's row comes from: a table of tracks or of features, or the record of someone's listening.
 * Only a table marks the track as `described`, which keeps it in the store when its listeners are erased.
 */
export type TrackSource = "catalog" | "listening";
