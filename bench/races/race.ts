import { setTimeout as sleep } from "node:timers/promises";
import type { Service } from "../service.js";
import { duration, mediansOfRuns, report, timed } from "../timing.js";
import { scatteredEvents, writeToDuck, writeToReprise, type ScatteredEvent } from "./scattered-events.js";

/** For the server to finish what it does in the background, so that DuckDB has the cores to itself. */
const SETTLING_MS = 100;

/** Enough for the overlay to be merged into the pages at least once in every race. */
export const HEATS = 21;

/** Two sums of the same fractions in different orders agree to this. */
const TOLERANCE = 1e-9;

/** One question, as Reprise and DuckDB are asked it. */
export interface Race<Data = never> {
  name: string;
  /** How many times as fast as DuckDB Reprise should be. */
  target: number;
  query: string;
  /**
   * The fastest SQL that was found for it; of several, the fastest in each run counts. DuckDB is asked only for
   * counts and means, while Reprise also gives intervals, fits and tests.
   */
  sql: string[];
  /** The rows that DuckDB must give, from Reprise's answer: a fast wrong answer wins nothing. */
  rowsOf: (data: Data) => number[][];
}

/**
 * Times each question over HTTP, and in DuckDB from the raw events. Each side answers straight after a write. A race
 * that is a function gives another question for each heat.
 */
export async function runRaces(service: Service, races: (Race | ((heat: number) => Race))[]): Promise<void> {
  const nextBatch = await scatteredEvents(service.duck);
  for (const given of races) {
    const raceOf = typeof given === "function" ? given : (): Race => given;
    let heat = 0;
    const [reprise, peer] = await mediansOfRuns(() => runHeat(service, raceOf(heat++), nextBatch()), HEATS);
    const race = raceOf(0);
    const ratio = peer / reprise;
    report(race.name, `${duration(reprise)}, DuckDB ${duration(peer)}: ${ratio.toFixed(1)}x`, {
      text: `${race.target}x`,
      met: ratio >= race.target,
    });
  }
}

/** Reprise's time and DuckDB's. */
async function runHeat(service: Service, race: Race, events: ScatteredEvent[]): Promise<number[]> {
  await writeToReprise(service, events);
  const ours = await timed(() => service.ask<never>(race.query));
  await sleep(SETTLING_MS);

  await writeToDuck(service.duck, events);
  const peerTimes: number[] = [];
  for (const sql of race.sql) {
    const theirs = await timed(() => service.duck<object>(sql));
    const rows = theirs.result.map((row) => Object.values(row).map(Number));
    requireEqual(race.name, race.rowsOf(ours.result), rows);
    peerTimes.push(theirs.time);
  }
  return [ours.time, Math.min(...peerTimes)];
}

function requireEqual(name: string, ours: number[][], theirs: number[][]): void {
  if (ours.length !== theirs.length || ours.length === 0)
    throw new Error(`${name}: Reprise gives ${ours.length} rows, and DuckDB ${theirs.length}`);
  for (const [index, row] of ours.entries()) {
    if (row.every((value, column) => Math.abs(value - theirs[index][column]) < TOLERANCE)) continue;
    throw new Error(
      `${name}: Reprise gives ${row.join(", ")} where DuckDB gives ${theirs[index].join(", ")}`,
    );
  }
}
