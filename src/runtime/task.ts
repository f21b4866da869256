import { builtFile, lookUp, register, type Address } from "./thread-registry.js";

/** A function that a worker thread can run. Its argument and its result cross threads, so they are plain data. */
export interface Task<Argument, Result> extends Address {
  run: (argument: Argument) => Result;
}

/**
 * Makes a task of a named function, at the top level of a file. A worker imports that file when it is first given the
 * task, so the file should import little: TypeORM or pg would slow every worker's start.
 *
 * @example
 * const K_MEANS = defineTask(import.meta, kMeans);
 * const { labels } = await inWorker(K_MEANS, problem);
 */
export function defineTask<Argument, Result>(
  meta: { url: string },
  run: (argument: Argument) => Result,
): Task<Argument, Result> {
  return register(meta, { name: run.name, run });
}

/** Workers start from this file, and call its default export for each task. */
export const WORKER_FILE = builtFile(import.meta.url);

export default async function runTask({
  argument,
  ...address
}: Address & { argument: unknown }): Promise<unknown> {
  return ((await lookUp(address)) as Task<unknown, unknown>).run(argument);
}
