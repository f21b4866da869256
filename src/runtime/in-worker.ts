import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Piscina } from "piscina";
import { PACKAGE_ROOT } from "./package-root.js";

let pool: Piscina | undefined;

/** How many tasks run at once. */
export const WORKERS = availableParallelism();

/**
 * Calls a function in a worker thread, so that the server goes on answering. `module` is its file's path
 * under `src`, ending in .js. The argument and the result are copied, unless they are on a SharedArrayBuffer.
 *
 * @example inWorker("stats/clustering/k-means.js", kMeans, { points, k: 4 })
 */
export function inWorker<Argument, Result>(
  module: string,
  task: (argument: Argument) => Result,
  argument: Argument,
): Promise<Awaited<Result>> {
  pool ??= new Piscina({ minThreads: 0, maxThreads: WORKERS, idleTimeout: 10_000, niceIncrement: 19 });
  return pool.run(argument, { filename: join(PACKAGE_ROOT, "dist/src", module), name: task.name }) as Promise<
    Awaited<Result>
  >;
}

/** As `inWorker` if the task is heavy. A light one runs here, sooner than a worker would start. */
export async function offloaded<Argument, Result>(
  heavy: boolean,
  module: string,
  task: (argument: Argument) => Result,
  argument: Argument,
): Promise<Result> {
  return heavy ? inWorker(module, task, argument) : task(argument);
}
