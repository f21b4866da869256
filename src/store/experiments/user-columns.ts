import { highestKey } from "../catalog/keys.js";
import type { Reader } from "../db/reader.js";
import { usersChangedSince } from "../events/changes/read-changes.js";

/** Some rows of `assignments` or `outcomes`. The texts are SQL, and never come from a client. */
interface RowSource {
  table: string;
  where: string;
  /** Two numbers to read from each row. A user's rows come in order of the first. */
  columns: [string, string];
}

/** Rows in order of user. The columns run in step. */
export interface UserColumns {
  users: Int32Array;
  columns: [Float64Array, Float64Array];
}

/** Rows that are the same at every version of the store from `since` to `version`. */
interface Kept {
  rows: UserColumns;
  since: number;
  version: number;
}

const USERS_A_READ = 100_000;
const ROW_BYTES = 20;

/** The rows as the reader sees them: the very same object while they do not change. Only changed users are read again. */
export async function readUserColumns(reader: Reader, source: RowSource): Promise<UserColumns> {
  const { version } = await reader.state();
  const key = JSON.stringify(source);
  return reader.memory.inTurn(key, async () => {
    const kept = reader.memory.get(key) as Kept | undefined;
    if (kept && version <= kept.version) return version >= kept.since ? kept.rows : readAll(reader, source);

    const changed = kept && (await usersChangedSince(reader, kept.version, "assignments"));
    let next: Kept;
    if (!kept || !changed) next = { rows: await readAll(reader, source), since: version, version };
    else if (changed.size === 0) next = { ...kept, version };
    else {
      const fresh = await readPacked(reader, source, "user_key = any($1)", [[...changed]]);
      next = { rows: replaceUsers(kept.rows, changed, unpack([fresh])), since: version, version };
    }
    // The size is doubled to allow for what callers work out from the rows and keep beside them.
    reader.memory.set(key, next, 2 * ROW_BYTES * next.rows.users.length);
    return next.rows;
  });
}

async function readAll(reader: Reader, source: RowSource): Promise<UserColumns> {
  const last = await highestKey(reader, "users");
  const parts: Buffer[] = [];
  for (let from = 0; from <= last; from += USERS_A_READ)
    parts.push(
      await readPacked(reader, source, "user_key >= $1 and user_key < $2", [from, from + USERS_A_READ]),
    );
  return unpack(parts);
}

async function readPacked(
  reader: Reader,
  { table, where, columns: [first, second] }: RowSource,
  users: string,
  parameters: unknown[],
): Promise<Buffer> {
  const { packed } = await reader.row<{ packed: Buffer }>(
    `select coalesce(string_agg(int4send(user_key) || float8send(first) || float8send(second), '' order by user_key, first), '') as packed
     from (select user_key, (${first})::float8 as first, (${second})::float8 as second from ${table} where ${where} and ${users}) as wanted`,
    parameters,
  );
  return packed;
}

function unpack(parts: Buffer[]): UserColumns {
  const packed = Buffer.concat(parts);
  const rows = emptyRows(packed.length / ROW_BYTES);
  for (let row = 0, at = 0; at < packed.length; row++, at += ROW_BYTES) {
    rows.users[row] = packed.readInt32BE(at);
    rows.columns[0][row] = packed.readDoubleBE(at + 4);
    rows.columns[1][row] = packed.readDoubleBE(at + 12);
  }
  return rows;
}

function replaceUsers(old: UserColumns, changed: Set<number>, fresh: UserColumns): UserColumns {
  const kept = old.users.reduce((count, user) => count + +!changed.has(user), 0);
  const rows = emptyRows(kept + fresh.users.length);
  let [row, nextFresh] = [0, 0];
  const copy = (from: UserColumns, at: number): void => {
    rows.users[row] = from.users[at];
    rows.columns[0][row] = from.columns[0][at];
    rows.columns[1][row++] = from.columns[1][at];
  };
  old.users.forEach((user, at) => {
    while (nextFresh < fresh.users.length && fresh.users[nextFresh] < user) copy(fresh, nextFresh++);
    if (!changed.has(user)) copy(old, at);
  });
  while (nextFresh < fresh.users.length) copy(fresh, nextFresh++);
  return rows;
}

function emptyRows(length: number): UserColumns {
  return { users: new Int32Array(length), columns: [new Float64Array(length), new Float64Array(length)] };
}
