import { inSlices } from "../../runtime/collections/in-slices.js";
import type { Reader } from "../../store/db/reader.js";
import { usersChangedSince } from "../../store/events/changes/read-changes.js";
import type { Mixtures } from "./fit-mixtures.js";
import { mixturesOf } from "./mixtures-of.js";
import { topTracks, type TopTracks } from "./top-tracks.js";

export interface Profile extends Omit<TopTracks, "features"> {
  mixtures: Mixtures;
}

/** A user's profile, or the lack of one, as it was at a version of the store. */
interface Kept {
  version: number;
  catalogVersion: number;
  profile: Profile | null;
}

const USERS_A_READ = 250;
const PROFILE_BYTES = 6000;

/** Each earlier version costs a statement to bring up to date. */
const MOST_VERSIONS = 4;

/**
 * The taste profile of each user, or null. The plays of a user whom no write has touched are not read
 * again, and one whose top tracks still sound the same is not fitted again.
 */
export async function profilesOf(reader: Reader, users: readonly number[]): Promise<(Profile | null)[]> {
  const profiles = await keptProfiles(reader, users);
  const unread = [...new Set(users)].filter((user) => !profiles.has(user));
  // Workers fit one slice while the next is read.
  let fitting: Promise<void> | undefined;
  for (const some of inSlices(unread, USERS_A_READ)) {
    const [tops] = await Promise.all([topTracks(reader, some), fitting]);
    fitting = fitProfiles(reader, tops, profiles);
  }
  await fitting;

  const { version, catalogVersion } = await reader.state();
  return users.map((user) => {
    const kept: Kept = { version, catalogVersion, profile: profiles.get(user) ?? null };
    reader.memory.set(memoryKey(user), kept, kept.profile ? PROFILE_BYTES : 0);
    return kept.profile;
  });
}

function memoryKey(user: number): string {
  return `profile ${user}`;
}

async function keptProfiles(reader: Reader, users: readonly number[]): Promise<Map<number, Profile | null>> {
  const { version, catalogVersion } = await reader.state();
  const changedSince = new Map<number, Set<number> | null>([[version, new Set()]]);
  const profiles = new Map<number, Profile | null>();
  for (const user of users) {
    const kept = reader.memory.get(memoryKey(user)) as Kept | undefined;
    if (kept?.catalogVersion !== catalogVersion) continue;
    if (!changedSince.has(kept.version) && changedSince.size <= MOST_VERSIONS)
      changedSince.set(kept.version, await usersChangedSince(reader, kept.version, "events"));
    if (changedSince.get(kept.version)?.has(user) === false) profiles.set(user, kept.profile);
  }
  return profiles;
}

async function fitProfiles(
  reader: Reader,
  tops: Map<number, TopTracks>,
  into: Map<number, Profile | null>,
): Promise<void> {
  const mixtures = await mixturesOf(
    reader.memory,
    [...tops.values()].map(({ features }) => features),
  );
  [...tops].forEach(([user, { keys, listens, genres }], index) => {
    into.set(user, { keys, listens, genres, mixtures: mixtures[index] });
  });
}
