import type { Transaction } from "../transaction.js";
import { writeTime } from "./binary-time.js";

const HEADER = Buffer.from("PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0", "latin1");
const GROWTH = 6;

/** Rows for one table, in COPY's binary format: call `row`, then one method for each column in order. */
export class CopyRows {
  private count = 0;
  private bytes = Buffer.concat([HEADER], 16_384);
  private view = new DataView(this.bytes.buffer, this.bytes.byteOffset);
  private length = HEADER.length;

  constructor(
    private readonly table: string,
    private readonly columns: readonly string[],
  ) {}

  row(): this {
    const at = this.claim(2);
    this.view.setInt16(at, this.columns.length);
    this.count++;
    return this;
  }

  smallint(value: number): this {
    const at = this.field(2);
    this.view.setInt16(at, value);
    return this;
  }

  integer(value: number): this {
    const at = this.field(4);
    this.view.setInt32(at, value);
    return this;
  }

  double(value: number): this {
    const at = this.field(8);
    this.view.setFloat64(at, value);
    return this;
  }

  timestamp(milliseconds: number): this {
    const at = this.field(8);
    writeTime(this.view, at, milliseconds);
    return this;
  }

  text(value: string): this {
    const at = this.field(value === "" ? 0 : Buffer.byteLength(value));
    if (value !== "") this.bytes.write(value, at);
    return this;
  }

  /** A `bytea` of this size, which `fill` writes from `at` on. */
  packed(size: number, fill: (view: DataView, at: number) => void): this {
    const at = this.field(size);
    fill(this.view, at);
    return this;
  }

  async save(transaction: Transaction): Promise<void> {
    if (this.count === 0) return;
    const at = this.claim(2);
    this.view.setInt16(at, -1);
    await transaction.copy(`${this.table} (${this.columns.join()})`, this.bytes.subarray(0, this.length));
  }

  private field(size: number): number {
    const at = this.claim(4 + size);
    this.view.setInt32(at, size);
    return at + 4;
  }

  private claim(size: number): number {
    if (this.length + size > this.bytes.length) {
      // The buffer grows in large steps: memory that is never written costs nothing, while each step costs a copy.
      const grown = Buffer.allocUnsafeSlow(GROWTH * (this.length + size));
      grown.set(this.bytes.subarray(0, this.length));
      this.bytes = grown;
      this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset);
    }
    this.length += size;
    return this.length - size;
  }
}
