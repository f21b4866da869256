import { requireWithinLimit } from "../catalog/keyed-tables.js";
import { EntryRuns, type VisitRow } from "./entry-runs.js";
import { KNOWN_NAMES } from "./event-name.js";
import { type EventRow, type EventIds, eventRow } from "./event-row.js";
import { type Entry, NO_ID, NOT_GIVEN, type Property } from "./event.js";
import { IdNumbering } from "./id-numbering.js";
import { inChunks } from "./in-chunks.js";

/** The store's key for each of a batch's numbers. */
export interface BatchKeys {
  users: number[];
  tracks: number[];
  contexts: number[];
  names: number[];
  propertyNames: number[];
  /** By the number of the property's name. */
  propertyValues: number[][];
  sources: number[];
}

/** One user's part of a batch. It stays packed until asked for, since objects that live long are costly to collect. */
export interface GivenUser {
  user: number;
  size: number;
  /** With keys, in the order in which they were added. */
  entries: () => Entry[];
}

/** The id that stands for no track or no context. It is numbered 0, which is `NO_TRACK` and `NO_CONTEXT`. */
const NONE = "";

/** An entry in a batch has no revision yet, so its field `revision` holds one of these two marks. */
const ROW = 0;
const EARLIER_VERSION = 1;

/**
 * Valid events on their way into or out of the store, any number of them in bounded memory, as entries with numbers
 * in place of keys. So no transaction is open while a file is read, and a write can be retried.
 */
export class EventBatch {
  readonly users = new IdNumbering();
  readonly tracks = new IdNumbering([NONE]);
  readonly contexts = new IdNumbering([NONE]);
  readonly names = new IdNumbering(KNOWN_NAMES);
  readonly propertyNames = new IdNumbering();
  /** By the number of the property's name. */
  readonly propertyValues: IdNumbering[] = [];
  /** The number of rows that were added. */
  size = 0;
  private readonly entriesOfUser: number[] = [];
  private readonly runs = new EntryRuns();

  static of(rows: Iterable<EventRow>): EventBatch {
    const batch = new EventBatch();
    for (const row of rows) batch.add(row);
    return batch;
  }

  /** `source` is a position in `BatchKeys.sources`, for a batch whose events do not all have the same. */
  add(row: EventRow, source = 0): void {
    this.keep(row, source, ROW);
    this.size++;
  }

  /** Adds what a source said of an event before the row that is added next. It counts as no row of its own. */
  addEarlierVersion(row: EventRow, source: number): void {
    this.keep(row, source, EARLIER_VERSION);
  }

  forEach(visit: VisitRow): void {
    this.runs.forEach(visit);
  }

  /** The events that are later than a time for their user: this batch if all are, and else a new one to be closed. */
  after(timeOfUser: (id: string) => number): EventBatch {
    const times = this.users.ids.map(timeOfUser);
    let earlier = 0;
    if (times.some((time) => time > -Infinity))
      this.forEach((user, { at }) => (earlier += Number(at <= times[user])));
    if (earlier === 0) return this;
    const [later, ids] = [new EventBatch(), this.ids()];
    this.forEach((user, row) => {
      if (row.at <= times[user]) return;
      later[row.revision === ROW ? "add" : "addEarlierVersion"](eventRow(row.entry(user), ids), row.source);
    });
    return later;
  }

  /** The users in order of key, in chunks of about `size` entries. */
  *chunks(keys: BatchKeys, size: number): Generator<GivenUser[]> {
    const byKey = [...keys.users.keys()].sort((a, b) => keys.users[a] - keys.users[b]);
    const chunks = inChunks(byKey, size, (user) => this.entriesOfUser[user]);
    let chunk = 0;
    for (const visitors of this.runs.chunks(chunks, keys.users.length)) {
      yield chunks[chunk++].map((user, place) => ({
        user: keys.users[user],
        size: this.entriesOfUser[user],
        entries() {
          const entries: Entry[] = [];
          visitors[place]((_, row) => entries.push(withKeys(row.entry(user), keys)));
          return entries;
        },
      }));
    }
  }

  close(): void {
    this.runs.close();
  }

  private keep(row: EventRow, source: number, revision: number): void {
    const user = this.users.numberOf(row.userId);
    const name = this.names.numberOf(row.name);
    if (name >= KNOWN_NAMES.length) requireWithinLimit("event_names", name + 1, row.name);
    this.runs.add({
      user,
      track: this.tracks.numberOf(row.trackId ?? NONE),
      at: row.timestamp,
      context: this.contexts.numberOf(row.context ?? NONE),
      msPlayed: row.msPlayed ?? NOT_GIVEN,
      name,
      listened: row.listened === null ? NOT_GIVEN : Number(row.listened),
      // Adding 0 makes -0 the same value as 0.
      value: (row.value ?? NaN) + 0,
      id: row.id ?? NO_ID,
      properties: this.numberProperties(row.properties),
      source,
      revision,
    });
    if (user === this.entriesOfUser.length) this.entriesOfUser.push(0);
    this.entriesOfUser[user]++;
  }

  private numberProperties(given: EventRow["properties"]): Property[] {
    const properties: Property[] = [];
    for (const text in given) {
      const name = this.propertyNames.numberOf(text);
      if (name === this.propertyValues.length) {
        requireWithinLimit("property_names", name + 1, text);
        this.propertyValues.push(new IdNumbering());
      }
      const value = this.propertyValues[name].numberOf(given[text]);
      requireWithinLimit("property_values", value + 1, given[text]);
      properties.push({ name, value });
    }
    return properties;
  }

  private ids(): EventIds {
    return {
      user: (number) => this.users.ids[number],
      track: (number) => this.tracks.ids[number],
      context: (number) => this.contexts.ids[number],
      name: (number) => this.names.ids[number],
      property: ({ name, value }) => [this.propertyNames.ids[name], this.propertyValues[name].ids[value]],
    };
  }
}

/** Changes a newly unpacked entry in place. */
function withKeys(entry: Entry, keys: BatchKeys): Entry {
  entry.user = keys.users[entry.user];
  entry.track = keys.tracks[entry.track];
  entry.context = keys.contexts[entry.context];
  entry.name = keys.names[entry.name];
  entry.source = keys.sources[entry.source];
  let isInOrder = true;
  let previous = -Infinity;
  for (const property of entry.properties) {
    property.value = keys.propertyValues[property.name][property.value];
    property.name = keys.propertyNames[property.name];
    isInOrder &&= previous < property.name;
    previous = property.name;
  }
  if (!isInOrder) entry.properties = entry.properties.toSorted((a, b) => a.name - b.name);
  return entry;
}
