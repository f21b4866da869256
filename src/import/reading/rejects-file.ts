import { closeSync, existsSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { RawRow } from "../containers/table.js";
import { REJECTED_COLUMN } from "../rows/layout.js";

/**
 * The invalid rows of one file, each with its reason. They are JSON Lines, which can be mended and imported,
 * and in which no spreadsheet will run a value as a formula.
 */
export class RejectsFile {
  /** Set by the first row. */
  path?: string;
  private descriptor?: number;

  constructor(
    private readonly source: string,
    private readonly folder = ".",
  ) {}

  add({ columns, cells, fault }: RawRow, reason: string): void {
    this.descriptor ??= this.create();
    const values = fault ? { cells } : Object.fromEntries(columns.map((name, at) => [name, cells[at]]));
    writeFileSync(this.descriptor, `${JSON.stringify({ ...values, [REJECTED_COLUMN]: reason })}\n`);
  }

  close({ keep }: { keep: boolean }): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    if (this.path !== undefined && !keep) rmSync(this.path);
  }

  private create(): number {
    mkdirSync(this.folder, { recursive: true });
    const stem = join(this.folder, `${basename(this.source)}.rejects`);
    let path = `${stem}.jsonl`;
    for (let copy = 2; existsSync(path); copy++) path = `${stem}-${copy}.jsonl`;
    const descriptor = openSync(path, "wx", 0o600);
    this.path = path;
    return descriptor;
  }
}
