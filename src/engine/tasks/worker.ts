import { collectGarbageNow } from "./collect-garbage.js";
import { derive } from "./derive.js";
import { fold } from "./fold.js";
import { patch } from "./patch.js";
import { project } from "./project.js";

/** All the work that the engine gives to threads. */
const TASKS = { derive, project, patch, fold, idle: (): void => undefined };

export type TaskName = keyof typeof TASKS;
export type InputOf<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type OutputOf<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

export interface Job {
  task: TaskName;
  input: unknown;
  /** How often the main thread has collected its garbage. Each thread keeps up with it. */
  collections: number;
}

export const WORKER_URL = import.meta.url;

let collectionsSeen = 0;

export function perform({ task, input }: Omit<Job, "collections">): unknown {
  return (TASKS[task] as (input: unknown) => unknown)(input);
}

export default function performInWorker(job: Job): unknown {
  if (job.collections > collectionsSeen) collectGarbageNow();
  collectionsSeen = job.collections;
  return perform(job);
}
