import { createHash } from "node:crypto";
import { inSlices } from "../../runtime/collections/in-slices.js";
import { offloaded } from "../../runtime/in-worker.js";
import type { Memory } from "../../runtime/memory.js";
import type { Reader } from "../../store/db/reader.js";
import { usersChangedSince } from "../../store/events/changes/read-changes.js";
import { type Mixtures, FIT_MIXTURES } from "./mixtures.js";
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

/** Profiles from at most this many earlier versions are reused, since each version costs a query for its changes. */
const MOST_VERSIONS = 4;

const LISTENERS_A_TASK = 32;
const MIXTURES_BYTES = 1500;

/** Up to this many are fitted on the spot, sooner than a worker would start. */
const FEW_LISTENERS = 4;

/** The fits under way, so that requests that come together share them. */
const fitting = new Map<string, Promise<Mixtures>>();

/**
 * The taste profile of each user, or null. The plays of a user whom no write has touched are not read
 * again, and one whose top tracks still sound the same is not fitted again.
 */
export async function profilesOf(reader: Reader, users: readonly number[]): Promise<(Profile | null)[]> {
  const profiles = await keptProfiles(reader, users);
  const unread = [...new Set(users)].filter((user) => !profiles.has(user));
  const fit = async (tops: [number, TopTracks][]): Promise<void> => {
    const listeners = tops.map(([, { features }]) => features);
    const mixtures = await mixturesOf(reader.memory, listeners);
    tops.forEach(([user, { keys, listens, genres }], index) => {
      profiles.set(user, { keys, listens, genres, mixtures: mixtures[index] });
    });
  };
  // Workers fit one slice while the next is read.
  let lastFit: Promise<void> | undefined;
  for (const some of inSlices(unread, USERS_A_READ)) {
    const [tops] = await Promise.all([topTracks(reader, some), lastFit]);
    lastFit = fit([...tops]);
  }
  await lastFit;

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

/** Each listener's mixtures. They are kept by a hash of their inputs, so nothing else in the store can outdate them. */
async function mixturesOf(memory: Memory, listeners: Float64Array[]): Promise<Mixtures[]> {
  const keys = listeners.map(
    (features) => `mixtures ${createHash("sha256").update(features).digest("base64")}`,
  );
  const known = (key: string): Mixtures | Promise<Mixtures> | undefined =>
    (memory.get(key) as Mixtures | undefined) ?? fitting.get(key);
  const missing = new Map(
    keys.flatMap((key, index) => (known(key) ? [] : [[key, listeners[index]] as const])),
  );

  for (const some of inSlices([...missing], LISTENERS_A_TASK)) {
    const inputs = some.map(([, features]) => features);
    const task = offloaded(missing.size > FEW_LISTENERS, FIT_MIXTURES, inputs);
    some.forEach(([key], index) => {
      const kept = task.then((fitted) => {
        memory.set(key, fitted[index], MIXTURES_BYTES);
        return fitted[index];
      });
      const shared = kept.finally(() => fitting.delete(key));
      fitting.set(key, shared);
    });
  }
  return Promise.all(keys.map(async (key) => known(key) as Mixtures | Promise<Mixtures>));
}
