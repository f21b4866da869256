/** The signature, the flags and the length of the extension, which is empty. */
const HEADER_BYTES = 19;

/**
 * The fields of each row of COPY's binary output. No field may be null. Each is copied once, as it arrives, into what
 * `allocate` gives for its size.
 */
export async function readCopyOutput(
  chunks: AsyncIterable<Buffer>,
  allocate: (bytes: number) => Buffer,
): Promise<Buffer[][]> {
  const rows: Buffer[][] = [];
  const parts = partsToFill(rows, allocate);
  let part = parts.next().value;
  let filled = 0;
  for await (const chunk of chunks) {
    for (let at = 0; part && (at < chunk.length || filled === part.length);) {
      const copied = chunk.copy(part, filled, at);
      at += copied;
      if ((filled += copied) === part.length) [part, filled] = [parts.next().value, 0];
    }
  }
  return rows;
}

/** Yields a buffer for each part of the output in turn, and reads it once it has been filled. */
function* partsToFill(rows: Buffer[][], allocate: (bytes: number) => Buffer): Generator<Buffer, undefined> {
  const [fields, bytes] = [Buffer.alloc(2), Buffer.alloc(4)];
  yield Buffer.alloc(HEADER_BYTES);
  for (yield fields; fields.readInt16BE() >= 0; yield fields) {
    const row: Buffer[] = [];
    while (row.length < fields.readInt16BE()) {
      yield bytes;
      row.push(allocate(bytes.readInt32BE()));
      yield row[row.length - 1];
    }
    rows.push(row);
  }
}
