import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, renameSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { RepriseError } from "../../runtime/reprise-error.js";

const MIB = 2 ** 20;
/** Room for two segments of the write-ahead log and the rest of a recovery. */
const RESERVE_MIB = 48;
/** With less, PostgreSQL cannot begin a segment, and removes the part that it wrote. */
const FULL_MIB = 17;

/**
 * Disk space held back in a file. PostgreSQL can neither recover nor start on a disk that is full, so the file
 * is then given up: the store opens and answers, and takes writes again once the space can be set aside anew.
 */
export class DiskReserve {
  constructor(private readonly path: string) {}

  /** To be called before a write. */
  require(): void {
    if (existsSync(this.path)) return;
    if (this.freeMebibytes() < RESERVE_MIB + FULL_MIB) throw this.error();
    const aside = `${this.path}-${randomUUID()}`;
    try {
      // Zeros would take no room on a disk that compresses.
      writeFileSync(aside, Buffer.alloc(RESERVE_MIB * MIB, randomBytes(MIB)), { mode: 0o600 });
      renameSync(aside, this.path);
    } catch (cause) {
      rmSync(aside, { force: true });
      throw (cause as NodeJS.ErrnoException).code === "ENOSPC" ? this.error(cause) : cause;
    }
  }

  /** To be called when the database fails. If the disk is full, gives up the reserve and returns the true error. */
  explain(cause: unknown): RepriseError | undefined {
    if (this.freeMebibytes() >= FULL_MIB) return undefined;
    rmSync(this.path, { force: true });
    return this.error(cause);
  }

  private freeMebibytes(): number {
    const { bavail, bsize } = statfsSync(dirname(this.path));
    return (bavail * bsize) / MIB;
  }

  private error(cause?: unknown): RepriseError {
    const message = "The store's disk is full. What was stored before is safe: free some space and retry.";
    return new RepriseError("DISK_FULL", message, { cause });
  }
}
