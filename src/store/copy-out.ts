/** The signature, the flags and the length of the extension, which is empty. */
const HEADER_BYTES = 19;

/** The fields of each row of COPY's binary output. No field may be null. */
export function splitCopyOutput(output: Buffer): Buffer[][] {
  const rows: Buffer[][] = [];
  let at = HEADER_BYTES;
  for (let fields = output.readInt16BE(at); fields >= 0; fields = output.readInt16BE(at)) {
    at += 2;
    rows.push(
      Array.from({ length: fields }, () => {
        const start = at + 4;
        at = start + output.readInt32BE(at);
        return output.subarray(start, at);
      }),
    );
  }
  return rows;
}
