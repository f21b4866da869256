import type { Entry } from "./event.js";
import { mostBytesOf, packEntry, PackedRows } from "./packed-rows.js";
import { SpillFile } from "./spill-file.js";

/** A record is a word for its user, one for its own length in words, and a packed entry that is padded to whole words. */
const HEAD_BYTES = 8;
const RUN_BYTES = 2 ** 23;

export type VisitRow = (user: number, row: PackedRows) => void;

/** Any number of entries in bounded memory: full runs of them go to a temporary file. Users are numbered from 0. */
export class EntryRuns {
  private readonly file = new SpillFile();
  /** The length of each run in the file, where they lie `RUN_BYTES` apart. */
  private readonly spilled: number[] = [];
  private bytes = Buffer.allocUnsafeSlow(8192);
  private view = new DataView(this.bytes.buffer);
  private words = wordsIn(this.bytes);
  private length = 0;

  add(entry: Entry): void {
    while (this.length + HEAD_BYTES + mostBytesOf(entry) > this.bytes.length) this.makeRoom();
    const head = this.length / 4;
    const end = Math.ceil(packEntry(this.bytes, this.view, this.length + HEAD_BYTES, entry) / 4);
    this.words[head] = entry.user;
    this.words[head + 1] = end - head;
    this.length = 4 * end;
  }

  /** Visits every entry. Those of one user come in the order in which they were added, here and in `chunks`. */
  forEach(visit: VisitRow): void {
    this.spilled.forEach((length, run) => visitor(this.file.read(run * RUN_BYTES, length))(visit));
    visitor(this.held)(visit);
  }

  /** For each chunk of users in turn, a function for each of them that visits their entries. */
  *chunks(chunks: readonly number[][], users: number): Generator<((visit: VisitRow) => void)[]> {
    const [chunkOfUser, placeOfUser] = [new Int32Array(users), new Int32Array(users)];
    chunks.forEach((some, chunk) =>
      some.forEach((user, place) => ([chunkOfUser[user], placeOfUser[user]] = [chunk, place])),
    );
    const startsInRuns = this.spilled.map((length, run) => {
      const records = this.file.read(run * RUN_BYTES, length);
      const starts = sortByGroup(records, chunkOfUser, chunks.length);
      this.file.write(records, run * RUN_BYTES);
      return starts;
    });
    const startsHeld = sortByGroup(this.held, chunkOfUser, chunks.length);

    for (const [chunk, some] of chunks.entries()) {
      const records = Buffer.concat([
        ...startsInRuns.map((starts, run) =>
          this.file.read(run * RUN_BYTES + starts[chunk], starts[chunk + 1] - starts[chunk]),
        ),
        this.held.subarray(startsHeld[chunk], startsHeld[chunk + 1]),
      ]);
      const starts = sortByGroup(records, placeOfUser, some.length);
      const visitFrom = visitor(records);
      yield some.map((_, place) => (visit) => visitFrom(visit, starts[place], starts[place + 1]));
    }
  }

  close(): void {
    this.file.close();
  }

  private get held(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  private makeRoom(): void {
    if (this.bytes.length === RUN_BYTES) {
      this.file.write(this.held, this.spilled.length * RUN_BYTES);
      this.spilled.push(this.length);
      this.length = 0;
      return;
    }
    const grown = Buffer.allocUnsafeSlow(2 * this.bytes.length);
    grown.set(this.held);
    [this.bytes, this.view, this.words] = [grown, new DataView(grown.buffer), wordsIn(grown)];
  }
}

function wordsIn({ buffer, byteOffset, length }: Buffer): Int32Array {
  return new Int32Array(buffer, byteOffset, length / 4);
}

/** A function that visits the records, or those between two bytes. */
function visitor(records: Buffer): (visit: VisitRow, start?: number, end?: number) => void {
  const [words, row] = [wordsIn(records), new PackedRows(records)];
  return (visit, start = 0, end = records.length) => {
    for (let head = start / 4; head < end / 4; head += words[head + 1]) {
      row.read(4 * head + HEAD_BYTES);
      visit(words[head], row);
    }
  };
}

/** A stable counting sort, in place. Returns the byte at which each group starts, and the end. */
function sortByGroup(records: Buffer, groupOfUser: Int32Array, groups: number): Int32Array {
  const words = wordsIn(records);
  const starts = new Int32Array(groups + 1);
  for (let head = 0; head < words.length; head += words[head + 1])
    starts[groupOfUser[words[head]] + 1] += words[head + 1];
  for (let group = 0; group < groups; group++) starts[group + 1] += starts[group];
  const [next, unsorted] = [starts.slice(), words.slice()];
  for (let head = 0; head < unsorted.length;) {
    const [group, end] = [groupOfUser[unsorted[head]], head + unsorted[head + 1]];
    while (head < end) words[next[group]++] = unsorted[head++];
  }
  return starts.map((word) => 4 * word);
}
