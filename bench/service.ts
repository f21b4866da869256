import { once } from "node:events";
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { DuckDBInstance, type DuckDBConnection } from "@duckdb/node-api";
import { post } from "./client.js";
import { runCommand, startCommand } from "./command.js";
import { logFiles, type Log } from "./log-files.js";

/** A simulated log, served by `reprise serve --no-cache` and loaded in DuckDB. */
export interface Service {
  url: string;
  /** The server's process. */
  pid: number;
  /** The folders of the log's CSV files and of its store. */
  files: string;
  store: string;
  ask: <Data>(query: string, variables?: object) => Promise<Data>;
  /** Queries DuckDB, which has a table for each of the log's files. */
  duck: <Row>(sql: string) => Promise<Row[]>;
}

/** Runs `work` on a log at a share of its full size. Its store is imported once and kept. */
export async function withService<Result>(
  log: Log,
  scale: number,
  work: (service: Service) => Promise<Result>,
  serveOptions = ["--no-cache"],
): Promise<Result> {
  const files = await logFiles(log, scale);
  const store = await importedStore(files);
  const server = startCommand(store, ["serve", "--port", "0", ...serveOptions]);
  server.stderr.on("data", (line: Buffer) => String(line).startsWith("peak") || process.stderr.write(line));
  const closed = once(server, "close");
  const instance = await DuckDBInstance.create();
  try {
    const url = /http:\S+/.exec(String(await Promise.race([once(server.stdout, "data"), closed])))?.[0];
    if (!url) throw new Error("The server did not start.");
    let loaded: Promise<DuckDBConnection> | undefined;
    const duck = async <Row>(sql: string): Promise<Row[]> => {
      const answer = await (await (loaded ??= loadDuck(instance, files))).runAndReadAll(sql);
      return answer.getRowObjectsJS() as Row[];
    };
    return await work({
      url,
      pid: server.pid ?? 0,
      files,
      store,
      duck,
      ask: (query, variables) => ask(url, query, variables),
    });
  } finally {
    instance.closeSync();
    server.kill();
    await closed;
  }
}

export async function ask<Data>(url: string, query: string, variables?: object, key?: string): Promise<Data> {
  const { data, errors } = await post<Data>(url, query, variables, key);
  if (errors || !data) throw new Error(JSON.stringify(errors));
  return data;
}

/** The catalog first, as a team would import it. */
export function csvFiles(folder: string): string[] {
  const names = new Set(["users.csv", "tracks.csv", ...readdirSync(folder)]);
  return [...names].map((name) => join(folder, name));
}

async function importedStore(files: string): Promise<string> {
  const store = `${files}.store`;
  const finished = join(store, "imported");
  if (existsSync(finished)) return store;
  rmSync(store, { recursive: true, force: true });
  await runCommand(store, ["import", ...csvFiles(files)]);
  writeFileSync(finished, "");
  return store;
}

/** The peer gets its best footing: tables in memory, with integers for ids and enums for repeated text. */
async function loadDuck(instance: DuckDBInstance, files: string): Promise<DuckDBConnection> {
  const duck = await instance.connect();
  await duck.run("set timezone = 'UTC'");
  for (const file of csvFiles(files)) {
    const columns = (await duck.runAndReadAll(`from '${file}' limit 0`)).columnNames();
    const ids = columns
      .filter((name) => name.endsWith("_id"))
      .map((name) => `substr(${name}, 2)::integer as ${name}`);
    await duck.run(
      `create table ${basename(file, ".csv")} as select * replace (${ids.join()}) from '${file}'`,
    );
  }
  await duck.run(`
    create type kind as enum (select distinct event from events);
    create type place as enum (select distinct context from events where context is not null);
    create or replace table events as
    select user_id, track_id, timestamp::timestamp as ts, event::kind as event, ms_played::integer as ms_played,
           context::place as context
    from events`);
  return duck;
}
