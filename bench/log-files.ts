import { createWriteStream, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { DuckDBInstance } from "@duckdb/node-api";
import { stringify } from "csv-stringify";
import { simulateListeners } from "../seeds/listeners.js";
import type { Simulation, SimulationOptions } from "../seeds/simulation.js";
import type { EventRow } from "../src/store/rows.js";

/** Files and stores stay here between runs. Remove it after a change to the simulator. */
export const BENCH_FOLDER = process.env.REPRISE_BENCH_DIR ?? join(tmpdir(), "reprise-bench");

/** A simulated log that the benchmark can make at any size. */
export interface Log {
  name: string;
  users: number;
  simulate: (options: SimulationOptions) => Simulation;
  /** Further tables in the import layout, by name. */
  tables?: (options: SimulationOptions) => Record<string, Iterable<object>>;
}

/** The folder of a log's CSV files, written on first use. Events are in time order, as a service logs them. */
export async function logFiles(log: Log, scale: number): Promise<string> {
  const options = { size: Math.round(log.users * scale), seed: 1 };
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
  const unsorted = join(aside, "unsorted.csv");
  await pipeline(eventLines(events()), createWriteStream(unsorted));
  const duck = await DuckDBInstance.create();
  await (
    await duck.connect()
  ).run(
    `copy (select * replace (strftime(epoch_ms(timestamp), '%Y-%m-%dT%H:%M:%SZ') as timestamp)
           from read_csv('${unsorted}') as e order by e.timestamp) to '${join(aside, "events.csv")}'`,
  );
  duck.closeSync();
  rmSync(unsorted);
  renameSync(aside, folder);
  return folder;
}

/** Simulated ids need no quoting. */
function* eventLines(events: Iterable<EventRow>): Iterable<string> {
  let lines = "user_id,track_id,timestamp,event,ms_played,context\n";
  for (const { userId, trackId, timestamp, name, msPlayed, context } of events) {
    lines += `${userId},${trackId},${timestamp},${name},${msPlayed ?? ""},${context ?? ""}\n`;
    if (lines.length < 2 ** 16) continue;
    yield lines;
    lines = "";
  }
  yield lines;
}
