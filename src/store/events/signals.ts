export const SIGNALS = [
  "LISTENS",
  "SKIPS",
  "SAVES",
  "PLAYLIST_ADDS",
  "ARTIST_VIEWS",
  "ALBUM_VIEWS",
  "DOWNSTREAM",
] as const;
export type Signal = (typeof SIGNALS)[number];

export const PLACES = ["ON", "FOLLOWING", "ON_OR_FOLLOWING"] as const;
export type Place = (typeof PLACES)[number];

/** The events that have one of some names (null: any), an outcome and a place relative to a surface. */
export interface EventClass<Name = string> {
  names: readonly Name[] | null;
  /** True for listens and false for skips, which only plays can be. */
  listened: boolean | null;
  place: Place;
}

/** The events that give each signal. */
export const SIGNAL_EVENTS = {
  LISTENS: { names: ["play"], listened: true, place: "ON" },
  SKIPS: { names: ["play"], listened: false, place: "ON" },
  SAVES: { names: ["save"], listened: null, place: "ON_OR_FOLLOWING" },
  PLAYLIST_ADDS: { names: ["playlist_add"], listened: null, place: "ON_OR_FOLLOWING" },
  ARTIST_VIEWS: { names: ["artist_view"], listened: null, place: "ON_OR_FOLLOWING" },
  ALBUM_VIEWS: { names: ["album_view"], listened: null, place: "ON_OR_FOLLOWING" },
  DOWNSTREAM: { names: ["play"], listened: true, place: "FOLLOWING" },
} satisfies Record<Signal, EventClass>;

// A measure is a signal, by its position, or else love: the counted events that are not skips, each once.
export const LISTENS = SIGNALS.indexOf("LISTENS");
export const SKIPS = SIGNALS.indexOf("SKIPS");
export const DOWNSTREAM = SIGNALS.indexOf("DOWNSTREAM");
export const LOVE = SIGNALS.length;
export const MEASURES = SIGNALS.length + 1;

/** The surface key of the whole log. */
export const WHOLE_LOG = 0;
