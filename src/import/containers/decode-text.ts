import { Refusal } from "../refusal.js";

const LINES_APART = 30;

export const ENCODING_ADVICE = "name its encoding with --encoding, such as windows-1252 or utf-16le";

/** Text that ends in the middle of a character. */
export class CutCharacter extends Refusal {}

/**
 * Passes on the first lines as a chunk each. The header is then decoded even if a later line is not valid text, so an
 * unrelated file can be passed over and not refused for its encoding.
 */
async function* firstByLines(bytes: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let linesLeft = LINES_APART;
  for await (let chunk of bytes) {
    for (let end; linesLeft > 0 && (end = chunk.indexOf("\n") + 1) > 0; linesLeft--) {
      yield chunk.subarray(0, end);
      chunk = chunk.subarray(end);
    }
    yield chunk;
  }
}

/** Text with every kind of line end as \n, and no byte-order mark. */
export async function* decodeText(bytes: AsyncIterable<Buffer>, encoding = "utf-8"): AsyncIterable<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let endedInReturn = false;

  function decode(chunk?: Buffer): string {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      const message = `it has bytes that are not valid ${decoder.encoding}; ${ENCODING_ADVICE}`;
      throw chunk ? new Refusal(message) : new CutCharacter(message);
    }
  }

  for await (const chunk of firstByLines(bytes)) {
    const decoded = decode(chunk);
    if (decoded === "") continue;
    const text: string = endedInReturn && decoded.startsWith("\n") ? decoded.slice(1) : decoded;
    endedInReturn = text.endsWith("\r");
    yield text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  }
  yield decode();
}
