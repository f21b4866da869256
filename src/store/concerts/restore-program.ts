import { isDeepStrictEqual } from "node:util";
import { quote, RepriseError } from "../../runtime/reprise-error.js";
import type { WriteReport } from "../db/write-report.js";
import type { Writer } from "../db/writer.js";
import { requireConcert, StoredConcert } from "./concert.js";
import { insertConcert } from "./insert-concert.js";

export interface ProgramRow {
  /** From 1. */
  position: number;
  trackId: string;
  /** From 1, or 0 for none. */
  pair: number;
  createdAt: number | null;
  /** Whether one of its visitors has been erased. */
  lostVisitor: boolean;
}

/** Stores a concert, as yet without visitors, from all rows of its programme. A stored one must agree with them. */
export async function restoreProgram(writer: Writer, name: string, rows: ProgramRow[]): Promise<WriteReport> {
  const songs = [...new Map(rows.map((row) => [`${row.position} ${row.pair} ${row.trackId}`, row])).values()];
  songs.sort((a, b) => a.position - b.position);
  const misplaced = songs.findIndex(({ position }, index) => position !== index + 1);
  if (misplaced >= 0) {
    const problem =
      songs[misplaced].position > misplaced
        ? `no song at running_order ${misplaced + 1}`
        : `two songs at running_order ${misplaced}`;
    throw new RepriseError("BAD_USER_INPUT", `The program of ${quote(name)} has ${problem}.`);
  }
  const given = { program: songs.map(({ trackId }) => trackId), pairNumbers: songs.map(({ pair }) => pair) };
  const createdAt = new Date(songs[0].createdAt ?? Date.now());
  const isNew = await insertConcert(writer, { name, createdAt, ...given });
  if (songs[0].lostVisitor)
    await writer.entities((manager) => manager.update(StoredConcert, { name }, { lostVisitor: true }));
  if (isNew) return { stored: songs.length, duplicates: rows.length - songs.length };

  const { program, pairNumbers } = await requireConcert(writer, name);
  if (isDeepStrictEqual({ program, pairNumbers }, given)) return { stored: 0, duplicates: rows.length };
  throw new RepriseError(
    "BAD_USER_INPUT",
    `The concert ${quote(name)} is stored with another programme. Use another name, or deleteConcert.`,
  );
}
