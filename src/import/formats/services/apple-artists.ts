import { DAY, dayOf } from "../../../runtime/calendar.js";
import { spellingKey } from "../../../runtime/text/spelling-key.js";
import type { RawRow } from "../../containers/table.js";
import type { Siblings } from "../../intake/intake.js";
import { dayStart } from "../../values/parse-day.js";

/** What a row of Play Activity says of a song whose artist it does not name. */
export interface UnnamedSong {
  title: string;
  album: string | null;
  /** The artist of the album from which it was played, which may be "Various Artists". */
  albumArtist: string | null;
}

const SEPARATOR = " - ";
const COMPILATION = "Various Artists";

const hasColumns = (columns: readonly string[], ...names: string[]): boolean =>
  names.every((name) => columns.some((column) => spellingKey(column) === spellingKey(name)));

function cellOf({ columns, cells }: RawRow, name: string): string {
  return (
    cells[columns.findIndex((column) => column.trim().toLowerCase() === name.toLowerCase())]?.trim() ?? ""
  );
}

/** Each way to read "Artist - Name", since either part may hold a dash of its own. */
function readings(description: string): [artist: string, name: string][] {
  const parts = description.split(SEPARATOR);
  return parts
    .slice(1)
    .map((_, at) => [parts.slice(0, at + 1).join(SEPARATOR), parts.slice(at + 1).join(SEPARATOR)]);
}

type Clue =
  | [kind: "song on album", title: string, album: string]
  | [kind: "song on day", title: string, day: number]
  | [kind: "played song" | "library song" | "album", name: string];

const keyOf = (clue: Clue): string => clue.join("\0").normalize("NFC").toLowerCase();

/** The artists that the other files of Apple's export give for a title. */
export class AppleArtists implements Siblings {
  readonly names = /apple.?music/i;
  private readonly artists = new Map<string, Set<string>>();

  readerOf(columns: readonly string[]): ((row: RawRow) => void) | undefined {
    if (hasColumns(columns, "Title", "Artist")) return (row) => this.readLibraryTrack(row);
    if (hasColumns(columns, "Track Description")) return (row) => this.readPlayed(row, "Track Description");
    if (hasColumns(columns, "Track Name", "Last Played Date"))
      return (row) => this.readPlayed(row, "Track Name");
    if (hasColumns(columns, "Container Description", "Container Type"))
      return (row) => this.readContainer(row);
    return undefined;
  }

  /** The artist by the surest clue that names only one. Null if there is none: a guess would credit the wrong song. */
  artistOf({ title, album, albumArtist }: UnnamedSong, playedAt: number): string | null {
    const day = dayOf(playedAt);
    const by = (...clues: Clue[]): string[] => [
      ...new Set(clues.flatMap((clue) => [...(this.artists.get(keyOf(clue)) ?? [])])),
    ];
    const ofAlbum = [albumArtist === null ? [] : [albumArtist], album === null ? [] : by(["album", album])];
    const answers = [
      album === null ? [] : by(["song on album", title, album]),
      // Apple's days may be local ones.
      by(...[day - 1, day, day + 1].map((near): Clue => ["song on day", title, near])),
      by(["played song", title]),
      ...ofAlbum.filter((artists) => !artists.includes(COMPILATION)),
      by(["played song", title], ["library song", title]),
      ...ofAlbum,
    ];
    return answers.find(({ length }) => length === 1)?.[0] ?? null;
  }

  private note(artist: string, clue: Clue): void {
    if (artist === "") return;
    const key = keyOf(clue);
    this.artists.set(key, (this.artists.get(key) ?? new Set<string>()).add(artist));
  }

  /** Library Tracks. */
  private readLibraryTrack(row: RawRow): void {
    const [artist, title, album] = ["Artist", "Title", "Album"].map((name) => cellOf(row, name));
    this.note(artist, ["song on album", title, album]);
    this.note(artist, ["library song", title]);
  }

  /** Play History Daily Tracks, Recently Played Tracks and Track Play History. */
  private readPlayed(row: RawRow, column: string): void {
    const date = /^(\d{4})-?(\d\d)-?(\d\d)/.exec(cellOf(row, "Date Played"));
    for (const [artist, title] of readings(cellOf(row, column))) {
      this.note(artist, ["played song", title]);
      if (date) this.note(artist, ["song on day", title, dayStart(+date[1], +date[2], +date[3]) / DAY]);
    }
  }

  /** Container Details. */
  private readContainer(row: RawRow): void {
    if (cellOf(row, "Container Type").toUpperCase() !== "ALBUM") return;
    for (const [artist, album] of readings(cellOf(row, "Container Description")))
      this.note(artist, ["album", album]);
  }
}
