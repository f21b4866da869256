import { WeekTotals } from "../../engine/layout/week-totals.js";
import { weekTotals } from "../../engine/projections.js";
import { readEach } from "../../engine/read-each.js";
import { isoDay, startOfWeek } from "../../runtime/calendar.js";
import type { Maybe } from "../../store/catalog/filters.js";
import { findKeys, UNKNOWN } from "../../store/catalog/keys.js";
import { requireSurfaceName } from "../../store/catalog/known-names.js";
import type { Reader } from "../../store/db/reader.js";
import { WHOLE_LOG } from "../../store/events/signals.js";
import { readCoverage } from "../coverage/coverage.js";
import type { WeekSet } from "../coverage/week-set.js";
import { type SurfaceQuestion, WeeklyRecord } from "./weekly-record.js";

/** A surface, or the whole log, as one reader sees it. */
export interface Surface {
  /** Null for the whole log. */
  name: string | null;
  /** `UNKNOWN` if no event has this context. */
  key: number;
  /** The weeks that are complete. They are the same on every surface. */
  complete: WeekSet;
}

/** The surface that a question names. One that the store has never seen is an error. */
export async function findSurface(
  reader: Reader,
  name: Maybe<string>,
  argument = "surface",
): Promise<Surface> {
  const surface = await definedSurface(reader, name);
  if (name && surface.key === UNKNOWN) await requireSurfaceName(reader, argument, name);
  return surface;
}

/** The surface that a stored definition names, whose first event may be yet to come. */
export async function definedSurface(reader: Reader, name: Maybe<string>): Promise<Surface> {
  const [key] = name ? await findKeys(reader, "contexts", [name]) : [WHOLE_LOG];
  return { name: name || null, key, complete: (await readCoverage(reader)).completeWeeks };
}

export function surfaceQuestion({ key, complete }: Surface): SurfaceQuestion {
  return { surface: key, complete: complete.weeks };
}

/** As 2026-08-03. */
export function mondayOf(week: number): string {
  return isoDay(startOfWeek(week));
}

/** The record of each of these users on a surface, in full detail. */
export async function readRecords(
  reader: Reader,
  surface: Surface,
  users: Iterable<number>,
): Promise<(user: number) => WeeklyRecord> {
  const totals = await readEach(reader, weekTotals(surface.key, true), users);
  return (user) => new WeeklyRecord(surface.complete, totals.get(user) ?? new WeekTotals());
}
