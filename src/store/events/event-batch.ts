import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { explainFailure } from "../explain-failure.js";
import { RepriseError } from "../reprise-error.js";
import { type EventRow, KNOWN_NAMES } from "../rows.js";
import { type Entry, NO_CONTEXT, NOT_GIVEN, type StoredEvent } from "./event.js";

/**
 * A staged event is four words (user, track, context with kind and flag, duration), a double (time), a word
 * for its sources, and one that keeps the doubles aligned.
 */
const WORDS = 8;
const BYTES = 4 * WORDS;
const EVENTS_A_RUN = 2 ** 18;

export type IdTable = "users" | "tracks" | "contexts";

/** The store's key for each of a batch's ids, by position. */
export interface BatchKeys extends Record<IdTable, number[]> {
  /** The keys of the sources that hold an event, by the position that it was added with. */
  sources: number[][];
}

/** Some of a batch's events. */
export interface EventSelection {
  size: number;
  /** The ids that those events name, in the batch's order. */
  ids: Record<IdTable, string[]>;
  /** For each of the batch's users, the time after which their events are selected. Absent if all are. */
  after?: readonly number[];
}

/** Numbers distinct ids in order of appearance. */
class Numbering {
  readonly ids: string[] = [];
  private readonly numbers = new Map<string, number>();

  numberOf(id: string): number {
    let number = this.numbers.get(id);
    if (number === undefined) {
      // A substring would keep the whole chunk of the file that it was cut from in memory.
      const copy = Buffer.from(id).toString();
      number = this.ids.push(copy) - 1;
      this.numbers.set(copy, number);
    }
    return number;
  }
}

/**
 * Valid events on their way into or out of the store, any number of them in bounded memory. Full runs
 * go to a temporary file, so that no transaction is open while a file is read, and a write can be retried.
 */
export class EventBatch {
  readonly users = new Numbering();
  readonly tracks = new Numbering();
  readonly contexts = new Numbering();
  size = 0;
  private readonly eventsOfUser: number[] = [];
  private words = new Int32Array(WORDS * 256);
  private times = new Float64Array(this.words.buffer);
  /** Whether an event has something that the `events` table has no place for. */
  private isOpen = false;
  private spilledRuns = 0;
  private file: number | undefined;

  static of(rows: Iterable<EventRow>): EventBatch {
    const batch = new EventBatch();
    for (const row of rows) batch.add(row);
    return batch;
  }

  /** `sources` is a position in `BatchKeys.sources`, for a batch whose events do not all have the same. */
  add(row: EventRow, sources = 0): void {
    this.isOpen ||= !KNOWN_NAMES.includes(row.name) || (row.value ?? row.id ?? row.properties) != null;
    if (this.wordsHeld === this.words.length) this.makeRoom();
    const at = this.wordsHeld;
    const user = this.users.numberOf(row.userId);
    const context = row.context === null ? 0 : this.contexts.numberOf(row.context) + 1;
    const flag = row.listened === null ? NOT_GIVEN : Number(row.listened);
    this.words[at] = user;
    this.words[at + 1] = this.tracks.numberOf(row.trackId ?? "");
    this.words[at + 2] = (context << 5) | (KNOWN_NAMES.indexOf(row.name) << 2) | (flag + 1);
    this.words[at + 3] = row.msPlayed ?? NOT_GIVEN;
    this.times[at / 2 + 2] = row.timestamp;
    this.words[at + 6] = sources;
    if (user === this.eventsOfUser.length) this.eventsOfUser.push(0);
    this.eventsOfUser[user]++;
    this.size++;
  }

  all(): EventSelection {
    const { size, users, tracks, contexts } = this;
    return { size, ids: { users: users.ids, tracks: tracks.ids, contexts: contexts.ids } };
  }

  /** The events that are later than a time for their user. `after` has one for each of `users.ids`. */
  after(after: readonly number[]): EventSelection {
    const [users, tracks, contexts] = [this.users, this.tracks, this.contexts].map(
      ({ ids }) => new Uint8Array(ids.length),
    );
    let size = 0;
    for (const words of this.runs()) {
      const times = timesIn(words);
      for (let at = 0; at < words.length; at += WORDS) {
        if (times[at / 2 + 2] <= after[words[at]]) continue;
        const context = words[at + 2] >>> 5;
        users[words[at]] = tracks[words[at + 1]] = 1;
        if (context > 0) contexts[context - 1] = 1;
        size++;
      }
    }
    const ids = {
      users: this.users.ids.filter((_, number) => users[number]),
      tracks: this.tracks.ids.filter((_, number) => tracks[number]),
      contexts: this.contexts.ids.filter((_, number) => contexts[number]),
    };
    return { size, ids, after };
  }

  /** Visits every event, with positions in place of keys. A context's position counts from 1. */
  forEach(visit: (event: StoredEvent) => void): void {
    for (const words of this.runs()) {
      const times = timesIn(words);
      for (let at = 0; at < words.length; at += WORDS) {
        visit({
          user: words[at],
          track: words[at + 1],
          at: times[at / 2 + 2],
          context: words[at + 2] >>> 5,
          msPlayed: words[at + 3],
          kind: (words[at + 2] >>> 2) & 7,
          listened: (words[at + 2] & 3) - 1,
        });
      }
    }
  }

  /** The entries of the selected events, in chunks of about `size` that hold whole users, in the order of the users' keys. */
  *chunks(keys: BatchKeys, size: number, { after }: EventSelection): Generator<Entry[]> {
    if (this.isOpen)
      throw new RepriseError(
        "BAD_USER_INPUT",
        "the store cannot hold other names, values, ids or properties",
      );
    const { chunkOfUser, count } = this.divideUsers(keys.users, size);
    const run = new Int32Array(this.spilledRuns > 0 ? WORDS * EVENTS_A_RUN : 0);
    const startsInRun = Array.from({ length: this.spilledRuns }, (_, index) => {
      const starts = sortByChunk(this.load(run, index, 0), chunkOfUser, count);
      this.save(run, index);
      return starts;
    });
    const startsHeld = sortByChunk(this.words.subarray(0, this.wordsHeld), chunkOfUser, count);

    for (let chunk = 0; chunk < count; chunk++) {
      const events: Entry[] = [];
      startsInRun.forEach((starts, index) => {
        const part = run.subarray(0, starts[chunk + 1] - starts[chunk]);
        decode(this.load(part, index, starts[chunk]), keys, after, events);
      });
      decode(this.words.subarray(startsHeld[chunk], startsHeld[chunk + 1]), keys, after, events);
      yield events;
    }
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }

  private get wordsHeld(): number {
    return WORDS * (this.size - this.spilledRuns * EVENTS_A_RUN);
  }

  private *runs(): Generator<Int32Array> {
    const run = new Int32Array(this.spilledRuns > 0 ? WORDS * EVENTS_A_RUN : 0);
    for (let index = 0; index < this.spilledRuns; index++) yield this.load(run, index, 0);
    yield this.words.subarray(0, this.wordsHeld);
  }

  private divideUsers(keys: number[], size: number): { chunkOfUser: Int32Array; count: number } {
    const chunkOfUser = new Int32Array(keys.length);
    let count = 0;
    let room = 0;
    for (const user of [...keys.keys()].sort((a, b) => keys[a] - keys[b])) {
      if (room <= 0) [count, room] = [count + 1, size];
      chunkOfUser[user] = count - 1;
      room -= this.eventsOfUser[user];
    }
    return { chunkOfUser, count };
  }

  private makeRoom(): void {
    if (this.words.length === WORDS * EVENTS_A_RUN) {
      this.save(this.words, this.spilledRuns);
      this.spilledRuns++;
      return;
    }
    const grown = new Int32Array(2 * this.words.length);
    grown.set(this.words);
    this.words = grown;
    this.times = new Float64Array(grown.buffer);
  }

  private save(run: Int32Array, index: number): void {
    try {
      for (let done = 0; done < run.byteLength;) {
        done += writeSync(
          this.openFile(),
          run,
          done,
          run.byteLength - done,
          index * EVENTS_A_RUN * BYTES + done,
        );
      }
    } catch (error) {
      throw explainFailure(error);
    }
  }

  private load(into: Int32Array, index: number, firstWord: number): Int32Array {
    readSync(this.openFile(), into, 0, into.byteLength, index * EVENTS_A_RUN * BYTES + 4 * firstWord);
    return into;
  }

  /** The file loses its name at once, so that it goes with the process however that ends. */
  private openFile(): number {
    if (this.file === undefined) {
      const path = join(tmpdir(), `reprise-${randomUUID()}`);
      this.file = openSync(path, "wx+", 0o600);
      unlinkSync(path);
    }
    return this.file;
  }
}

/** A counting sort in place. Returns the word at which each chunk starts, and the end. */
function sortByChunk(words: Int32Array, chunkOfUser: Int32Array, chunks: number): Int32Array {
  const starts = new Int32Array(chunks + 1);
  for (let at = 0; at < words.length; at += WORDS) starts[chunkOfUser[words[at]] + 1] += WORDS;
  for (let chunk = 0; chunk < chunks; chunk++) starts[chunk + 1] += starts[chunk];
  const next = starts.slice();
  const unsorted = words.slice();
  for (let at = 0; at < words.length; at += WORDS) {
    const chunk = chunkOfUser[unsorted[at]];
    for (let word = 0; word < WORDS; word++) words[next[chunk]++] = unsorted[at + word];
  }
  return starts;
}

function timesIn(words: Int32Array): Float64Array {
  return new Float64Array(words.buffer, words.byteOffset, words.length / 2);
}

function decode(words: Int32Array, keys: BatchKeys, after: EventSelection["after"], into: Entry[]): void {
  const times = timesIn(words);
  for (let at = 0; at < words.length; at += WORDS) {
    if (after && times[at / 2 + 2] <= after[words[at]]) continue;
    const context = words[at + 2] >>> 5;
    for (const source of keys.sources[words[at + 6]]) {
      into.push({
        user: keys.users[words[at]],
        track: keys.tracks[words[at + 1]],
        at: times[at / 2 + 2],
        context: context === 0 ? NO_CONTEXT : keys.contexts[context - 1],
        msPlayed: words[at + 3],
        kind: (words[at + 2] >>> 2) & 7,
        listened: (words[at + 2] & 3) - 1,
        source,
        isSetAside: false,
      });
    }
  }
}
