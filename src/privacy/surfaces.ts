import { namesInUse } from "../metrics/catalog/usage.js";
import { unknownName } from "../runtime/unknown-name.js";
import type { Maybe } from "../store/catalog/filters.js";
import type { Reader } from "../store/db/reader.js";
import { FEWEST_USERS } from "./rule.js";

/** The contexts that the events of enough users have, in code point order. With `only`, that one or none. */
export function publicSurfaces(reader: Reader, only: string | null = null): Promise<string[]> {
  return namesInUse(reader, "contexts", FEWEST_USERS, only);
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
