import { readTime, writeTime } from "../db/binary/binary-time.js";
import { type Entry, NO_ID, type Property } from "./event.js";

/*
 * An entry without its user, as bytes. The database sends entries in this form, and a batch keeps them in it. The
 * numbers below are sizes in bytes, and all values are big-endian:
 *
 *   8 time | 4 track | 4 duration + 1 | 4 context | 4 source | 4 details
 *   for each property: 1 name | 4 value
 *   only if the details say so: 4 revision | 8 value | 2 length of the id | the id, in UTF-8
 *
 * The details hold, from the highest bit down: 16 bits of name, 8 of the number of properties, 5 unused, 1 that says
 * whether the last, *rare* part is there, and 2 of `listened` + 1.
 */
const USUAL_BYTES = 28;
const RARE_BYTES = 14;
const HAS_RARE_PART = 4;

/** The column `properties` has this form too. */
export const PROPERTY_BYTES = 5;

const HAS_RARE_PART_SQL = "(revision <> 0 or value <> 'NaN' or id <> '')";

/** SQL for a row of `events`, packed. Each function call costs, so pairs of words are sent as one number. */
export const PACKED_ROW = `
  timestamptz_send(at) ||
  int8send((track_key::bigint << 32) + ms_played + 1) ||
  int8send((context_key::bigint << 32) + source) ||
  case when ${HAS_RARE_PART_SQL} then
    int4send(name_key * 65536 + length(properties) / ${PROPERTY_BYTES} * 256 + listened + ${1 + HAS_RARE_PART}) || properties ||
    int4send(revision) || float8send(value) || int2send(octet_length(id)::smallint) || convert_to(id, 'UTF8')
  else
    int4send(name_key * 65536 + length(properties) / ${PROPERTY_BYTES} * 256 + listened + 1) || properties
  end`;

/** SQL for the key of a row's property value at a position from 0, in 4 bytes; empty if it has fewer properties. */
export function packedValueAt(position: number): string {
  return `substring(properties from ${PROPERTY_BYTES * position + 2} for 4)`;
}

const NO_PROPERTIES: readonly Property[] = [];

/** An upper bound on the size of the packed entry. */
export function mostBytesOf({ properties, id }: Entry): number {
  return USUAL_BYTES + PROPERTY_BYTES * properties.length + RARE_BYTES + 3 * id.length;
}

/** Writes an entry from `start` on, and returns where it ends. `view` is of `bytes`. */
export function packEntry(bytes: Buffer, view: DataView, start: number, entry: Entry): number {
  const { properties, revision, value, id } = entry;
  const hasRarePart = revision !== 0 || !Number.isNaN(value) || id !== NO_ID;
  writeTime(view, start, entry.at);
  view.setInt32(start + 8, entry.track);
  view.setUint32(start + 12, entry.msPlayed + 1);
  view.setInt32(start + 16, entry.context);
  view.setInt32(start + 20, entry.source);
  view.setInt32(
    start + 24,
    (entry.name << 16) | (properties.length << 8) | (hasRarePart ? HAS_RARE_PART : 0) | (entry.listened + 1),
  );
  const end = packProperties(view, start + USUAL_BYTES, properties);
  if (!hasRarePart) return end;
  const idBytes = id === NO_ID ? 0 : bytes.write(id, end + RARE_BYTES);
  view.setInt32(end, revision);
  view.setFloat64(end + 4, value);
  view.setUint16(end + 12, idBytes);
  return end + RARE_BYTES + idBytes;
}

/** Returns where they end. */
export function packProperties(view: DataView, start: number, properties: readonly Property[]): number {
  let at = start;
  for (const { name, value } of properties) {
    view.setUint8(at, name);
    view.setInt32(at + 1, value);
    at += PROPERTY_BYTES;
  }
  return at;
}

/** A cursor on packed entries. Its fields are those of the one that was last read. */
export class PackedRows {
  at = NaN;
  track = 0;
  msPlayed = 0;
  context = 0;
  source = 0;
  name = 0;
  listened = 0;
  revision = 0;
  value = NaN;
  propertyCount = 0;
  private propertiesStart = 0;
  private idStart = 0;
  private end = 0;
  private readonly bytes: Buffer;
  private readonly view: DataView;

  constructor({ buffer, byteOffset, length }: Uint8Array) {
    this.bytes = Buffer.from(buffer, byteOffset, length);
    this.view = new DataView(buffer, byteOffset, length);
  }

  /** Reads the entry that begins at `start`, and returns where it ends. */
  read(start: number): number {
    const { view } = this;
    const details = view.getInt32(start + 24);
    this.at = readTime(view, start);
    this.track = view.getInt32(start + 8);
    this.msPlayed = (view.getInt32(start + 12) - 1) | 0;
    this.context = view.getInt32(start + 16);
    this.source = view.getInt32(start + 20);
    this.name = details >> 16;
    this.listened = (details & 3) - 1;
    this.propertyCount = (details >> 8) & 255;
    this.propertiesStart = start + USUAL_BYTES;
    const rare = this.propertiesStart + PROPERTY_BYTES * this.propertyCount;
    const hasRarePart = (details & HAS_RARE_PART) !== 0;
    this.revision = hasRarePart ? view.getInt32(rare) : 0;
    this.value = hasRarePart ? view.getFloat64(rare + 4) : NaN;
    this.idStart = hasRarePart ? rare + RARE_BYTES : rare;
    return (this.end = hasRarePart ? this.idStart + view.getUint16(rare + 12) : rare);
  }

  /** The key of the name of the property at a position. */
  propertyName(position: number): number {
    return this.bytes[this.propertiesStart + PROPERTY_BYTES * position];
  }

  /** The key of its value. */
  propertyValue(position: number): number {
    return this.view.getInt32(this.propertiesStart + PROPERTY_BYTES * position + 1);
  }

  get hasId(): boolean {
    return this.end > this.idStart;
  }

  get id(): string {
    return this.hasId ? this.bytes.toString("utf8", this.idStart, this.end) : NO_ID;
  }

  /** A small integer that equal ids share (FNV-1a), without making a string. */
  get idHash(): number {
    let hash = 0x811c9dc5;
    for (let at = this.idStart; at < this.end; at++) hash = Math.imul(hash ^ this.bytes[at], 0x01000193);
    return hash >> 1;
  }

  entry(user: number): Entry {
    const { track, at, context, msPlayed, name, listened, value, id, source, revision } = this;
    const properties = this.propertyCount === 0 ? NO_PROPERTIES : this.properties();
    return { user, track, at, context, msPlayed, name, listened, value, id, properties, source, revision };
  }

  properties(): Property[] {
    const properties = new Array<Property>(this.propertyCount);
    for (let position = 0; position < properties.length; position++) {
      properties[position] = { name: this.propertyName(position), value: this.propertyValue(position) };
    }
    return properties;
  }
}

/** All the entries that are packed one after another in `packed`. */
export function unpackEntries(user: number, packed: Uint8Array): Entry[] {
  const rows = new PackedRows(packed);
  const entries: Entry[] = [];
  for (let start = 0; start < packed.length;) {
    start = rows.read(start);
    entries.push(rows.entry(user));
  }
  return entries;
}
