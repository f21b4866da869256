import { LONGEST_ID, validId, validText } from "../../../runtime/validation.js";
import { describeTracks } from "../../../store/catalog/describe-tracks.js";
import type { WriteReport } from "../../../store/db/write-report.js";
import type { Writer } from "../../../store/db/writer.js";
import type { Row } from "../../rows/row.js";

export const NO_SONG = "no track or artist";

/** A track as a service names it. */
export interface Song {
  id: string;
  artist: string;
  title: string;
  album: string | null;
  uri: string | null;
}

/** A URI would not do as the id: old exports have none, and many songs have several. */
export function songId(artist: string, title: string): string {
  return validId("artist - track", `${artist} - ${title}`);
}

/** Reads the fields `artist`, `track`, `album` and `uri`. Null if the row names no song. */
export function readSong(row: Row): Song | null {
  const [artist, title, album] = ["artist", "track", "album"].map((field) =>
    validText(field, row.has(field) ? row.text(field) : null, LONGEST_ID),
  );
  if (artist === null || title === null) return null;
  // Spotify gives these names to whatever it no longer knows. Together they would look like the most played song.
  if (artist === "Unknown Artist" && title === "Unknown Track") return null;
  const uri = row.has("uri") ? spotifyUri(row.text("uri")) : null;
  return { id: songId(artist, title), artist, title, album, uri };
}

interface Sightings {
  song: Song;
  albums: Map<string, number>;
  uris: Set<string>;
}

/** The songs of a file, each with its URIs and the album on which it was most often played. */
export class Songs {
  private readonly byId = new Map<string, Sightings>();

  add(song: Song): void {
    let seen = this.byId.get(song.id);
    if (!seen) {
      // In V8 a substring keeps the whole chunk of the file alive, so what is kept is a copy.
      seen = { song: structuredClone(song), albums: new Map(), uris: new Set() };
      this.byId.set(seen.song.id, seen);
    }
    const { album, uri } = song;
    if (uri !== null) seen.uris.add(uri);
    if (album === null) return;
    const plays = seen.albums.get(album);
    seen.albums.set(plays ? album : structuredClone(album), (plays ?? 0) + 1);
  }

  /** Saves them all, or only some of the songs and URIs. */
  save(writer: Writer, only?: { ids: ReadonlySet<string>; uris: ReadonlySet<string> }): Promise<WriteReport> {
    const kept = [...this.byId.values()].filter(({ song }) => !only || only.ids.has(song.id));
    const tracks = kept.map(({ song: { id, artist, title }, albums, uris }) => {
      const ranked = [...albums].sort(
        ([a, playsOfA], [b, playsOfB]) => playsOfB - playsOfA || (a < b ? -1 : 1),
      );
      const aliases = [...uris].filter((uri) => !only || only.uris.has(uri));
      return { id, artist, title, album: ranked.at(0)?.[0] ?? null, aliases };
    });
    return describeTracks(writer, tracks, "listening");
  }
}

const SPOTIFY_TRACK = /^(?:spotify:track:|https:\/\/open\.spotify\.com\/track\/)?([0-9A-Za-z]{22})(?:\?.*)?$/;

/** A Spotify track's URI, given as that, as a link or as a bare id; null for anything else. */
export function spotifyUri(text: string | null): string | null {
  const id = text === null ? undefined : SPOTIFY_TRACK.exec(text)?.[1];
  return id === undefined ? null : `spotify:track:${id}`;
}
