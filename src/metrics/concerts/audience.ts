import { inSlices } from "../../runtime/collections/in-slices.js";
import { offloaded } from "../../runtime/in-worker.js";
import { RepriseError } from "../../runtime/reprise-error.js";
import { userConditions, type UserFilter } from "../../store/catalog/filters.js";
import { MOST_VISITORS } from "../../store/concerts/concert.js";
import type { Reader } from "../../store/db/reader.js";
import type { Candidates } from "../taste/candidates.js";
import { RANK_FOR_EACH } from "../taste/mixtures.js";
import { profilesOf, type Profile } from "../taste/profiles.js";
import { FEWEST_TOP_TRACKS } from "../taste/top-tracks.js";

/** These count ranks: one for each visitor and candidate. */
const MOST_RANKS = 5_000_000;
const RANKS_A_TASK = 50_000;
const FEW_RANKS = 10_000;

export interface AudienceMember {
  key: number;
  id: string;
  age: number | null;
}

export interface Listener extends AudienceMember {
  profile: Profile;
  /** The listener's rank of each candidate. */
  ranks: Float32Array;
}

export interface Audience {
  /** Everyone, in order of id. */
  members: AudienceMember[];
  /** Those with a taste profile, in the same order. There is at least one. */
  listeners: Listener[];
}

/** The users who pass a filter, and how each would rank the candidates. */
export async function readAudience(
  reader: Reader,
  filter: UserFilter,
  { features }: Candidates,
): Promise<Audience> {
  const n = features[0].length;
  const members = await readMembers(reader, filter, n);
  const keys = members.map(({ key }) => key);
  const profiles = await profilesOf(reader, keys);
  const profiled = members.flatMap((member, index) => {
    const profile = profiles[index];
    return profile ? { ...member, profile } : [];
  });
  if (profiled.length === 0) throw noProfiles(members.length);

  const heavy = profiled.length * n > FEW_RANKS;
  const tasks = [...inSlices(profiled, Math.ceil(RANKS_A_TASK / n))].map(async (some) => {
    const listeners = some.map(({ profile }) => profile.mixtures);
    const ranks = await offloaded(heavy, RANK_FOR_EACH, { listeners, features });
    return some.map((member, index) => ({ ...member, ranks: ranks.subarray(index * n, (index + 1) * n) }));
  });
  return { members, listeners: (await Promise.all(tasks)).flat() };
}

async function readMembers(
  reader: Reader,
  filter: UserFilter,
  candidates: number,
): Promise<AudienceMember[]> {
  const most = Math.min(MOST_VISITORS, Math.floor(MOST_RANKS / candidates));
  const { sql, parameters } = await userConditions(reader, filter);
  const members = await reader.rows<AudienceMember>(
    `select key, id, age from users where ${sql} order by id limit ${most + 1}`,
    parameters,
  );
  if (members.length <= most) return members;
  const cause = most < MOST_VISITORS ? `${candidates} candidates can be ranked for` : "a concert takes";
  throw new RepriseError(
    "LIMIT_EXCEEDED",
    `audience selects more than the ${most} users that ${cause}. Narrow it.`,
  );
}

function noProfiles(members: number): RepriseError {
  return new RepriseError(
    "NOT_ENOUGH_DATA",
    members === 0
      ? "audience selects no users. Check its ids and conditions."
      : `No one in the audience of ${members} has a taste profile, which takes listens to ${FEWEST_TOP_TRACKS} ` +
          "tracks with audio features. Import their listening, and those tracks' features.",
  );
}
