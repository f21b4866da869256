// A timestamptz in PostgreSQL's binary format: 64 bits of microseconds since the year 2000.

const POSTGRES_EPOCH = Date.UTC(2000, 0, 1);

/** Milliseconds since 1970. */
export function readTime(view: DataView, at: number): number {
  return (view.getInt32(at) * 2 ** 32 + view.getUint32(at + 4)) / 1000 + POSTGRES_EPOCH;
}

/** The microseconds pass 2^53 some centuries from the epoch, but as multiples of 1,000 they stay exact. */
export function writeTime(view: DataView, at: number, milliseconds: number): void {
  const micros = (milliseconds - POSTGRES_EPOCH) * 1000;
  const high = Math.floor(micros / 2 ** 32);
  view.setInt32(at, high);
  view.setUint32(at + 4, micros - high * 2 ** 32);
}
