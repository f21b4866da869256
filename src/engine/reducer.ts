import type { UserRange } from "../store/events/read-log.js";
import type { CursorOf, Form, ProjectionOf } from "./projections.js";

/** Folds some users, who come in order of key, into a partial result. */
export interface Fold<Name extends Form, Partial> {
  /** The cursor holds only until this returns. Users who have nothing in the projection are passed over. */
  add: (user: number, cursor: CursorOf<Name>) => void;
  end: () => Partial;
}

/** A way to answer a kind of question. Questions and partial results cross threads, so they are plain data. */
export interface Reducer<Question, Name extends Form, Partial> {
  /** The URL of the file that defines it, and its name there. */
  module: string;
  name: string;
  reads: (question: Question) => ProjectionOf<Name>;
  /** Cuts a question that says something of each user down to the range of one task, so that less is sent to it. */
  narrow?: (question: Question, range: UserRange) => Question;
  begin: (question: Question) => Fold<Name, Partial>;
}

export type ReducerId = Pick<Reducer<never, Form, unknown>, "module" | "name">;

const reducers = new Map<string, unknown>();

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
  { url }: { url: string },
  definition: Omit<Reducer<Question, Name, Partial>, "module">,
): Reducer<Question, Name, Partial> {
  const reducer = { ...definition, module: builtFile(url) };
  reducers.set(`${reducer.module} ${reducer.name}`, reducer);
  return reducer;
}

export async function findReducer({ module, name }: ReducerId): Promise<Reducer<unknown, Form, unknown>> {
  if (!reducers.has(`${module} ${name}`)) await import(module);
  return reducers.get(`${module} ${name}`) as Reducer<unknown, Form, unknown>;
}

/** Threads run the build, even where the main thread runs the source, as it does in tests. */
export function builtFile(url: string): string {
  return url.replace(/^(.*)\/src\/(.*)\.ts$/, "$1/dist/src/$2.js");
}
