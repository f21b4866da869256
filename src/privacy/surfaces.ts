import type { Maybe } from "../store/filters.js";
import type { Reader } from "../store/reader.js";
import { unknownName } from "../store/unknown-name.js";
import { FEWEST_USERS } from "./rule.js";

/** So many user-weeks settle most surfaces, which spares reading all of them. */
const FIRST_WEEKS = 20_000;

/** The contexts that the events of enough users have, in code point order. With `only`, that one or none. */
export async function publicSurfaces(reader: Reader, only: string | null = null): Promise<string[]> {
  const candidates = await reader.rows<{ key: number; id: string }>(
    "select key, id from contexts where events >= $1 and id = coalesce($2, id) order by id",
    [FEWEST_USERS, only],
  );
  const unsettled = new Set(candidates.map(({ key }) => key));
  for (const limit of [FIRST_WEEKS, null]) {
    if (unsettled.size === 0) break;
    const found = await reader.rows<{ key: number }>(
      `select surface_key as key from (select surface_key, user_key from user_weeks where surface_key = any($1) limit $2) as weeks
       group by surface_key having count(distinct user_key) >= $3`,
      [[...unsettled], limit, FEWEST_USERS],
    );
    for (const { key } of found) unsettled.delete(key);
  }
  return candidates.filter(({ key }) => !unsettled.has(key)).map(({ id }) => id);
}

export async function isPublicContext(reader: Reader, name: string): Promise<boolean> {
  return (await publicSurfaces(reader, name)).length > 0;
}

/** A context with too few users gets the same error as one that does not exist. */
export async function requirePublicContext(
  reader: Reader,
  argument: string,
  name: string | null,
): Promise<void> {
  if (name === null || (await isPublicContext(reader, name))) return;
  const kind = `a context that the events of ${FEWEST_USERS} users or more have`;
  throw unknownName(argument, name, kind, await publicSurfaces(reader));
}

/** For the argument `surface`, where an empty name means the whole log. */
export function requirePublicSurface(reader: Reader, name: Maybe<string>): Promise<void> {
  return requirePublicContext(reader, "surface", name || null);
}
