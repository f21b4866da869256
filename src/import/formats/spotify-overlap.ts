import type { UserWriteReport } from "../../store/rows.js";
import { accountEvent, changeAccountPlays, changeSpans } from "../../store/spotify-overlap.js";
import { validEvent, validTime } from "../../store/validation.js";
import type { Format } from "../format.js";
import type { Row } from "../row.js";
import { rowsIntake } from "../rows-intake.js";

// What the store knows of Spotify's two kinds of history, as `reprise export` writes it.

function timeOf(row: Row, field: string): number {
  return validTime(field, row.time(field) ?? row.missing(field, "a time"));
}

function counted(rows: unknown[], { changed, erased }: { changed: number; erased: number }): UserWriteReport {
  return { stored: changed, duplicates: rows.length - changed - erased, erased };
}

const spotifySpans: Format = {
  name: "spotify-spans",
  required: ["user_id", "first_end", "last_end"],
  begin: () =>
    rowsIntake(
      (row) => ({
        userId: row.id("user_id"),
        first: timeOf(row, "first_end"),
        last: timeOf(row, "last_end"),
      }),
      async (writer, spans) => counted(spans, await changeSpans(writer, spans, "add")),
    ),
};

const spotifyAccountPlays: Format = {
  name: "spotify-account-plays",
  required: ["user_id", "track_id", "account_end", "account_ms"],
  begin: () =>
    rowsIntake(
      (row) => {
        const msPlayed = row.count("account_ms") ?? row.missing("account_ms", "a number of milliseconds");
        const play = {
          userId: row.id("user_id"),
          trackId: row.id("track_id"),
          endedAt: timeOf(row, "account_end"),
          msPlayed,
        };
        validEvent(accountEvent(play));
        return play;
      },
      async (writer, all) => {
        const { changed, plays } = await changeAccountPlays(writer, all, "add");
        return counted(all, { changed, erased: all.length - plays.length });
      },
    ),
};

export const OVERLAP_FORMATS = [spotifySpans, spotifyAccountPlays];
