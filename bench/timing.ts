import { setTimeout as sleep } from "node:timers/promises";

const RUNS = 9;
const WARM_UPS = 2;

export const MEGABYTE = 2 ** 20;

export interface Timed<Result> {
  result: Result;
  /** Milliseconds. */
  time: number;
}

export async function timed<Result>(work: () => Result | Promise<Result>): Promise<Timed<Result>> {
  const start = performance.now();
  const result = await work();
  return { result, time: performance.now() - start };
}

/** Milliseconds. */
export async function timeOnce(work: () => unknown): Promise<number> {
  return (await timed(work)).time;
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
}

/** The median of each figure that `measure` gives, after runs that warm up. */
export async function mediansOfRuns(measure: () => Promise<number[]>, runs = RUNS): Promise<number[]> {
  for (let run = 0; run < WARM_UPS; run++) await measure();
  const results: number[][] = [];
  while (results.length < runs) results.push(await measure());
  return results[0].map((_, figure) =>
    quantile(
      results.map((result) => result[figure]),
      0.5,
    ),
  );
}

/** The median time in milliseconds, after runs that warm up. */
export async function medianTime(work: () => unknown, runs = RUNS): Promise<number> {
  const [time] = await mediansOfRuns(async () => [await timeOnce(work)], runs);
  return time;
}

/** The times of `probe`, which is run over and over until `work` ends. */
export async function timesDuring(
  work: Promise<unknown>,
  probe: () => unknown,
  pauseMs = 0,
): Promise<number[]> {
  const state = { over: false };
  const end = (): boolean => (state.over = true);
  work.then(end, end);
  const times: number[] = [];
  while (!state.over) {
    times.push(await timeOnce(probe));
    if (pauseMs > 0) await sleep(pauseMs);
  }
  await work;
  return times;
}

export function megabytes(bytes: number): string {
  return `${(bytes / MEGABYTE).toFixed(0)} MB`;
}

export function duration(milliseconds: number): string {
  return milliseconds < 10_000
    ? `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)} ms`
    : `${(milliseconds / 1000).toFixed(1)} s`;
}

/** Prints one line of results: what was measured, the figures, and the target if it has one. */
export function report(name: string, figures: string, target?: { text: string; met: boolean }): void {
  const verdict = target ? `${target.met ? "meets" : "MISSES"} ${target.text}` : "";
  console.log(`  ${name.padEnd(44)} ${figures.padEnd(56)} ${verdict}`.trimEnd());
}
