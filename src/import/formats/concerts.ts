import { MOST_SONGS } from "../../store/concerts/concert.js";
import { validPoint } from "../../store/concerts/answers.js";
import { restoreProgram, type ProgramRow } from "../../store/concerts/restore-program.js";
import type { Format } from "../format.js";
import type { Row } from "../row.js";
import { concertIntake } from "./concert-intake.js";

function readSong(row: Row): ProgramRow {
  const pair = row.count("pair");
  const position =
    row.count("running_order") ?? row.missing("running_order", "the song's place in the programme");
  return {
    position: validPoint("running_order", position, MOST_SONGS),
    trackId: row.id("track_id"),
    pair: pair === null ? 0 : validPoint("pair", pair, MOST_SONGS / 2),
    createdAt: row.time("created_at"),
    lostVisitor: row.boolean("lost_visitor") ?? false,
  };
}

/** A row for each song of a concert's programme. */
export const concerts: Format = {
  name: "concerts",
  required: ["concert", "running_order", "track_id"],
  optional: ["pair", "created_at", "lost_visitor"],
  begin: () => concertIntake(readSong, restoreProgram),
};
