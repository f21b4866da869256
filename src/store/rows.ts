/** The events that the studies' figures are made of. The position of a name is its code in the `events` table. */
export const KNOWN_NAMES: readonly string[] = ["play", "save", "playlist_add", "artist_view", "album_view"];

export const AUDIO_FEATURES = ["acousticness", "danceability", "energy", "valence"] as const;
export type AudioFeature = (typeof AUDIO_FEATURES)[number];

/** Text by name, such as a platform. They are no part of an event's identity. */
export type Properties = Record<string, string>;

export interface EventRow {
  userId: string;
  /** Never null for one of `KNOWN_NAMES`. */
  trackId: string | null;
  /** When it began, in whole milliseconds since 1970. */
  timestamp: number;
  /** As `eventName` spells it. */
  name: string;
  msPlayed: number | null;
  listened: boolean | null;
  context: string | null;
  /** A number that goes with the event, such as a price. */
  value?: number | null;
  /** The sender's own id for it. A later event of the same user with this id replaces it. */
  id?: string | null;
  properties?: Properties;
}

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

export interface WriteReport {
  /** Rows that changed the store. */
  stored: number;
  /** Rows that were there already, or came twice. */
  duplicates: number;
}

/** Of a write of users' rows. The three counts add up to their number. */
export interface UserWriteReport extends WriteReport {
  /** Rows left out because their user was erased. */
  erased: number;
}

/**
 * Where word of a track comes from: a table of tracks or of features, or the record of someone's listening.
 * Only the first describes it, which keeps it in the store when its listeners are erased.
 */
export type TrackSource = "catalog" | "listening";
