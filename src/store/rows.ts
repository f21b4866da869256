/** The position of a kind is its code in the `events` table. */
export const EVENT_KINDS = ["PLAY", "SAVE", "PLAYLIST_ADD", "ARTIST_VIEW", "ALBUM_VIEW"] as const;
export type EventKind = (typeof EVENT_KINDS)[number];

export const AUDIO_FEATURES = ["acousticness", "danceability", "energy", "valence"] as const;
export type AudioFeature = (typeof AUDIO_FEATURES)[number];

export interface EventRow {
  userId: string;
  trackId: string;
  /** When it began, in whole milliseconds since 1970. */
  timestamp: number;
  kind: EventKind;
  msPlayed: number | null;
  listened: boolean | null;
  context: string | null;
}

/** In an update, null removes the attribute. */
export type Attributes = Record<string, string | null>;

/** A field that is absent keeps its stored value; null clears it. */
export interface UserRow {
  id: string;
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
