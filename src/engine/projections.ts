import type { WordList } from "../store/word-list.js";
import type { Cursor } from "./layout/block.js";
import { HistoriesWriter } from "./layout/histories-writer.js";
import { Histories } from "./layout/histories.js";
import { Timeline } from "./layout/timeline.js";
import { WeekTotalsWriter } from "./layout/week-totals-writer.js";
import { WeekTotals } from "./layout/week-totals.js";

/**
 * A form in which users are read: their timelines, or something smaller that follows from each timeline alone.
 * It is plain data, so that it can be sent to a thread.
 */
export type Projection =
  | { form: "timelines" }
  /** Dated histories also have the time and the context of their first play. */
  | { form: "histories"; isDated: boolean }
  /** Detailed weeks also have their days with a play, and each measure's highest count on one track. */
  | { form: "weeks"; surface: number; isDetailed: boolean };

export type Form = Projection["form"];
export type ProjectionOf<Name extends Form> = Projection & { form: Name };

const CURSORS = { timelines: Timeline, histories: Histories, weeks: WeekTotals } satisfies Record<
  Form,
  new () => Cursor
>;

export type CursorOf<Name extends Form> = InstanceType<(typeof CURSORS)[Name]>;

export const TIMELINES: ProjectionOf<"timelines"> = { form: "timelines" };

export function histories(isDated = false): ProjectionOf<"histories"> {
  return { form: "histories", isDated };
}

export function weekTotals(surface: number, isDetailed: boolean): ProjectionOf<"weeks"> {
  return { form: "weeks", surface, isDetailed };
}

/** Equal for equal projections. */
export function nameOf(projection: Projection): string {
  return Object.values(projection).join(" ");
}

export function newCursor<Name extends Form>({ form }: ProjectionOf<Name>): CursorOf<Name> {
  return new CURSORS[form]() as CursorOf<Name>;
}

export function newWriter(projection: Exclude<Projection, { form: "timelines" }>): {
  write: (timeline: Timeline, run: WordList) => void;
} {
  return projection.form === "histories"
    ? new HistoriesWriter(projection.isDated)
    : new WeekTotalsWriter(projection.surface, projection.isDetailed);
}
