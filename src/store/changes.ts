import type { Reader } from "./reader.js";

/** The users whose rows changed between an earlier version and the reader's, or null if that is not known. */
export async function usersChangedSince(reader: Reader, other: number): Promise<Set<number> | null> {
  const rows = await reader.rows<{ previous: number; users: number[] | null }>(
    "select previous, user_keys || assigned_keys as users from changes where version > $1 order by version",
    [other],
  );
  if (rows.at(0)?.previous !== other || rows.some(({ users }) => users === null)) return null;
  return new Set(rows.flatMap(({ users }) => users ?? []));
}
