import type { Reader } from "../reader.js";
import type { Transaction } from "../transaction.js";
import type { ChangedSlice } from "./write-changes.js";

/** A user's changes in one slice, with the version of the last of them. */
export interface DatedSlice extends ChangedSlice {
  version: number;
}

/** Whether the writes after version $1, up to $2, are all on record, and each says what it changed. */
const WITH_WRITES = `
  with writes as materialized (select * from changes where version > $1 and version <= $2),
  known as (select from writes having min(previous) = $1 and max(version) = $2 and bool_and(user_keys is not null))`;

/** The events that differ between two versions, as a slice for each user, in order of key. Null if that is not known. */
export async function readChangedSlices(
  transaction: Transaction,
  from: number,
  to: number,
): Promise<DatedSlice[] | null> {
  if (from === to) return [];
  const rows = await transaction.rows<DatedSlice | { user: null }>(
    `${WITH_WRITES}
     select "user", min(first) as "from", max(last) as "to", sum(added) as rows, max(version) as version
     from known, writes
     left join unnest(user_keys, first_at, last_at, row_counts) as slice ("user", first, last, added) on true
     group by 1 order by 1`,
    [from, to],
  );
  return rows.length === 0 ? null : rows.filter((row) => row.user !== null);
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
