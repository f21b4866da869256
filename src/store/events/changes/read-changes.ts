import type { Reader } from "../../db/reader.js";
import type { Transaction } from "../../db/transaction.js";
import type { Slice } from "./write-changes.js";

/** What some writes did to one user's events. */
export interface UserChanges {
  user: number;
  /** In order of time. They do not overlap. */
  slices: Slice[];
  /** How many rows were added. */
  rows: number;
  /** The version of the last of the writes. */
  version: number;
}

const SLICE_BYTES = 32;
/** Past this many slices, each user's are read as one that spans them, so that the answer grows with the users alone. */
const MOST_SLICES = 1_000_000;

/** Whether the writes after version $1, up to $2, are all on record, and each says what it changed. */
const WITH_WRITES = `
  with writes as materialized (select * from changes where version > $1 and version <= $2),
  known as (select from writes having min(previous) = $1 and max(version) = $2 and bool_and(user_keys is not null))`;

/** The events that differ between two versions, in order of user. Null if that is not known. */
export async function readChanges(
  transaction: Transaction,
  from: number,
  to: number,
  mostSlices: number = MOST_SLICES,
): Promise<UserChanges[] | null> {
  if (from === to) return [];
  // One value for them all, since a day of writes can list millions. There is no row unless the writes are known.
  const found = await transaction.rows<{ packed: Buffer | null }>(
    `${WITH_WRITES}
     select (
       select string_agg(int4send(owner) || int4send(added) || float8send(first) || float8send(last) || float8send(version::float8),
                         '' order by owner, first)
       from (
         select owner, sum(added)::integer as added, min(first) as first, max(last) as last, max(version) as version
         from writes, unnest(user_keys, row_counts, first_at, last_at) as slice (owner, added, first, last)
         group by owner, case when (select sum(cardinality(user_keys)) from writes) <= $3 then first end
       ) as slices
     ) as packed from known`,
    [from, to, mostSlices],
  );
  return found.length === 0 ? null : unpackChanges(found[0].packed ?? Buffer.alloc(0));
}

function unpackChanges(packed: Buffer): UserChanges[] {
  const changes: UserChanges[] = [];
  for (let at = 0; at < packed.length; at += SLICE_BYTES) {
    const user = packed.readInt32BE(at);
    const slice = { user, from: packed.readDoubleBE(at + 8), to: packed.readDoubleBE(at + 16) };
    if (changes.at(-1)?.user !== user) changes.push({ user, slices: [slice], rows: 0, version: 0 });
    const own = changes[changes.length - 1];
    const last = own.slices[own.slices.length - 1];
    if (slice.from <= last.to + 1) last.to = Math.max(last.to, slice.to);
    else own.slices.push(slice);
    own.rows += packed.readInt32BE(at + 4);
    own.version = Math.max(own.version, packed.readDoubleBE(at + 24));
  }
  return changes;
}

/** The users whose events, or whose assignments and outcomes, have changed since a version. Null if that is not known. */
export async function usersChangedSince(
  reader: Reader,
  since: number,
  what: "events" | "assignments",
): Promise<Set<number> | null> {
  const { version } = await reader.state();
  if (since === version) return new Set();
  const keys = what === "events" ? "user_keys" : "assigned_keys";
  const rows = await reader.rows<{ users: number[] }>(
    `${WITH_WRITES} select array(select distinct unnest(${keys}) from writes) as users from known`,
    [since, version],
  );
  return rows.length === 0 ? null : new Set(rows[0].users);
}

/** The earliest version since which all changes are known. */
export async function oldestKnownVersion(reader: Reader): Promise<number> {
  const { oldest } = await reader.row<{ oldest: number | null }>(
    "select greatest(min(previous), max(version) filter (where user_keys is null)) as oldest from changes",
  );
  return oldest ?? (await reader.state()).version;
}
