import { createWriteStream, existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { RepriseError } from "../runtime/reprise-error.js";
import { codeOf } from "../store/db/explain-failure.js";
import type { Reader } from "../store/db/reader.js";
import type { Store } from "../store/db/store.js";
import { type Exporter, EXPORTERS } from "./exporters.js";

const ROWS_AT_ONCE = 10_000;

interface ExportedFile {
  name: string;
  rows: number;
}

/** A table's rows as JSON, some at a time. */
async function* jsonOf(reader: Reader, exporter: Exporter): AsyncIterable<string[]> {
  if ("rows" in exporter) {
    for await (const rows of exporter.rows(reader)) yield rows.map((row) => JSON.stringify(row));
    return;
  }
  await reader.run(
    `declare exported no scroll cursor for select json_strip_nulls(to_json(r))::text as line from (${exporter.sql}) r`,
  );
  for (;;) {
    const some = await reader.rows<{ line: string }>(`fetch ${ROWS_AT_ONCE} from exported`);
    if (some.length === 0) break;
    yield some.map(({ line }) => line);
  }
  await reader.run("close exported");
}

async function writeTable(reader: Reader, exporter: Exporter, path: string): Promise<number> {
  let rows = 0;
  async function* lines(): AsyncIterable<string> {
    for await (const some of jsonOf(reader, exporter)) {
      rows += some.length;
      yield some.map((line) => `${line}\n`).join("");
    }
  }
  await pipeline(lines, createGzip({ level: 1 }), createWriteStream(path, { flush: true, mode: 0o600 }));
  return rows;
}

async function writeTables(reader: Reader, folder: string): Promise<ExportedFile[]> {
  const files: ExportedFile[] = [];
  for (const exporter of EXPORTERS) {
    const name = `${String(files.length + 1).padStart(2, "0")}-${exporter.name}.jsonl.gz`;
    const rows = await writeTable(reader, exporter, join(folder, name));
    if (rows > 0) files.push({ name, rows });
    else await rm(join(folder, name));
  }
  return files;
}

/**
 * Writes one snapshot of the store as files, which appear only once all are whole. They are JSON
 * Lines because that keeps every id and value exact, with nothing for a spreadsheet to run or round.
 */
export async function exportStore(store: Store, folder: string): Promise<ExportedFile[]> {
  const isEmpty = await readdir(folder).then(
    (names) => names.length === 0,
    () => !existsSync(folder),
  );
  if (!isEmpty)
    throw new RepriseError("BAD_USER_INPUT", `${folder} is in use; name a new or an empty folder`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const aside = await mkdtemp(join(folder, ".partial-"));
  try {
    const files = await store.read((reader) => writeTables(reader, aside));
    for (const { name } of files) await rename(join(aside, name), join(folder, name));
    return files;
  } catch (cause) {
    if (codeOf(cause) !== "ENOSPC") throw cause;
    throw new RepriseError("DISK_FULL", "The disk is full, so nothing was exported.", { cause });
  } finally {
    await rm(aside, { recursive: true, force: true });
  }
}
