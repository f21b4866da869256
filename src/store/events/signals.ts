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

// A measure is a signal, by its position, or else love: the counted events that are not skips, each once.
export const LISTENS = SIGNALS.indexOf("LISTENS");
export const SKIPS = SIGNALS.indexOf("SKIPS");
export const DOWNSTREAM = SIGNALS.indexOf("DOWNSTREAM");
export const LOVE = SIGNALS.length;
export const MEASURES = SIGNALS.length + 1;

/** The surface key of the whole log. */
export const WHOLE_LOG = 0;
