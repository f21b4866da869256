import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import { WORKER_FILE, type Task } from "./task.js";

let pool: Piscina | undefined;

/** How many tasks run at once. */
export const WORKERS = availableParallelism();

/**
 * Runs a task in a worker thread, so that the server goes on answering. The argument and the result are copied,
 * unless they are on a SharedArrayBuffer.
 */
export function inWorker<Argument, Result>(
  { module, name }: Task<Argument, Result>,
  argument: Argument,
): Promise<Result> {
  pool ??= new Piscina({ minThreads: 0, maxThreads: WORKERS, idleTimeout: 10_000, niceIncrement: 19 });
  return pool.run({ module, name, argument }, { filename: WORKER_FILE }) as Promise<Result>;
}

/** As `inWorker` if the work is heavy. Light work is done here, sooner than a worker would start. */
export async function offloaded<Argument, Result>(
  heavy: boolean,
  task: Task<Argument, Result>,
  argument: Argument,
): Promise<Result> {
  return heavy ? inWorker(task, argument) : task.run(argument);
}
