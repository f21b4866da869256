import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { explainFailure } from "../db/explain-failure.js";

/** A temporary file. It is unlinked as soon as it is open, so it disappears however the process ends. */
export class SpillFile {
  private descriptor: number | undefined;

  write(bytes: Uint8Array, position: number): void {
    try {
      for (let done = 0; done < bytes.length;)
        done += writeSync(this.open(), bytes, done, bytes.length - done, position + done);
    } catch (error) {
      throw explainFailure(error);
    }
  }

  read(position: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(length);
    readSync(this.open(), bytes, 0, length, position);
    return bytes;
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private open(): number {
    if (this.descriptor === undefined) {
      const path = join(tmpdir(), `reprise-${randomUUID()}`);
      this.descriptor = openSync(path, "wx+", 0o600);
      unlinkSync(path);
    }
    return this.descriptor;
  }
}
