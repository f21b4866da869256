import { createWriteStream, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { DuckDBInstance } from "@duckdb/node-api";
import { stringify } from "csv-stringify";
import { simulateListeners } from "../seeds/listeners.js";
import type { Simulation, SimulationOptions } from "../seeds/simulation.js";
import type { EventRow } from "../src/store/events/event-row.js";

/** Files and stores stay here between runs. Remove it after a change to the simulator. */
export const BENCH_FOLDER = process.env.REPRISE_BENCH_DIR ?? join(tmpdir(), "reprise-bench");

export const SEED = 1;

/** A simulated log that the benchmark can make at any size. */
export interface Log {
  name: string;
  users: number;
  simulate: (options: SimulationOptions) => Simulation;
  /** Whether the simulation gives its events by time, so that they need no sorting. */
  inTimeOrder?: boolean;
  /** The names of the events' properties. */
  properties?: string[];
  /** Further tables in the import layout, by name. */
  tables?: (options: SimulationOptions) => Record<string, Iterable<object>>;
}

/** The folder of a log's CSV files, written on first use. Events are in time order, as a service logs them. */
export async function logFiles(log: Log, scale: number): Promise<string> {
  const options = { size: Math.round(log.users * scale), seed: SEED };
  const folder = join(BENCH_FOLDER, `${log.name}-${options.size}`);
  if (existsSync(folder)) return folder;
  const aside = `${folder}.partial`;
  mkdirSync(aside, { recursive: true });
  const { tracks, events } = log.simulate(options);
  const tables = {
    users: simulateListeners(options).map(({ id, age, attributes }) => ({ user_id: id, age, ...attributes })),
    tracks: tracks.map(({ id, releaseDate, ...rest }) => ({
      track_id: id,
      release_date: releaseDate,
      ...rest,
    })),
    ...log.tables?.(options),
  };
  for (const [name, rows] of Object.entries(tables)) {
    await pipeline(rows, stringify({ header: true }), createWriteStream(join(aside, `${name}.csv`)));
  }
  const file = join(aside, "events.csv");
  await pipeline(eventLines(events(), log.properties ?? []), createWriteStream(file));
  if (!log.inTimeOrder) await sortByTime(file);
  renameSync(aside, folder);
  return folder;
}

/** The catalog first, as a team would import it. */
export function csvFiles(folder: string): string[] {
  const names = new Set(["users.csv", "tracks.csv", ...readdirSync(folder)]);
  return [...names].map((name) => join(folder, name));
}

/** Simulated values need no quoting. */
function* eventLines(events: Iterable<EventRow>, propertyNames: string[]): Iterable<string> {
  const columns = ["user_id", "track_id", "timestamp", "event", "ms_played", "context"];
  let lines = `${[...columns, ...propertyNames.map((name) => `properties.${name}`)].join()}\n`;
  for (const { userId, trackId, timestamp, name, msPlayed, context, properties } of events) {
    const time = new Date(timestamp).toISOString();
    lines += `${userId},${trackId},${time},${name},${msPlayed ?? ""},${context ?? ""}`;
    for (const property of propertyNames) lines += `,${properties?.[property] ?? ""}`;
    lines += "\n";
    if (lines.length < 2 ** 16) continue;
    yield lines;
    lines = "";
  }
  yield lines;
}

/** Times in ISO 8601 sort as text. */
async function sortByTime(file: string): Promise<void> {
  const unsorted = `${file}.unsorted`;
  renameSync(file, unsorted);
  const instance = await DuckDBInstance.create();
  const duck = await instance.connect();
  await duck.run(`copy (from read_csv('${unsorted}', all_varchar = true) order by timestamp) to '${file}'`);
  instance.closeSync();
  rmSync(unsorted);
}
