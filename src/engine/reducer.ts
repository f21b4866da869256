import { lookUp, register, type Address } from "../runtime/thread-registry.js";
import type { UserRange } from "../store/events/read-rows.js";
import type { CursorOf, Form, ProjectionOf } from "./projections.js";

/** Folds some users, who come in order of key, into a partial result. */
export interface Fold<Name extends Form, Partial> {
  /** The cursor holds only until this returns. Users who have nothing in the projection are passed over. */
  add: (user: number, cursor: CursorOf<Name>) => void;
  end: () => Partial;
}

/** A way to answer a kind of question. Questions and partial results cross threads, so they are plain data. */
export interface Reducer<Question, Name extends Form, Partial> extends Address {
  reads: (question: Question) => ProjectionOf<Name>;
  /** Cuts a question that says something of each user down to the range of one task, so that less is sent to it. */
  narrow?: (question: Question, range: UserRange) => Question;
  begin: (question: Question) => Fold<Name, Partial>;
}

/**
 * Makes a reducer known to this thread. A worker imports the reducer's file when it first needs it, so that file
 * should import little.
 *
 * @example
 * export const COUNT_EVENTS = defineReducer(import.meta, {
 *   name: "count events",
 *   reads: () => TIMELINES,
 *   begin() {
 *     let events = 0;
 *     return { add: (_, timeline) => void (events += timeline.length), end: () => events };
 *   },
 * });
 */
export function defineReducer<Question, Name extends Form, Partial>(
  meta: { url: string },
  definition: Omit<Reducer<Question, Name, Partial>, "module">,
): Reducer<Question, Name, Partial> {
  return register(meta, definition);
}

export async function findReducer(address: Address): Promise<Reducer<unknown, Form, unknown>> {
  return (await lookUp(address)) as Reducer<unknown, Form, unknown>;
}
