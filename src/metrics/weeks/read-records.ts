import { weekTotals } from "../../engine/projections.js";
import { readEach } from "../../engine/read-each.js";
import type { Reader } from "../../store/db/reader.js";
import type { Surface } from "./surface.js";
import { WeeklyRecord } from "./weekly-record.js";

/** The record of each of these users on a surface, in full detail. */
export async function readRecords(
  reader: Reader,
  surface: Surface,
  users: Iterable<number>,
): Promise<(user: number) => WeeklyRecord> {
  const totals = await readEach(reader, weekTotals(surface.key, true), users);
  return (user) => new WeeklyRecord(surface.complete, totals.get(user));
}
