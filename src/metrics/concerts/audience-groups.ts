import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { genreShares, type GenreShare } from "../taste/genre-shares.js";
import type { RankedTrack } from "../taste/ranking.js";
import { divideAudience, type AudienceSplit } from "./divide-audience.js";
import { groupRanking } from "./group-ranking.js";
import type { Program } from "./program.js";

export const GENRES_LISTED = 10;

export interface AudienceGroup {
  label: string;
  visitors: number;
  meanAge: number | null;
  genres: GenreShare[];
  ranking: RankedTrack[];
}

/** Who is in each group of a programme's audience, and how the group ranks the candidates. */
export async function audienceGroups(
  reader: Reader,
  { basis }: Program,
  split: Maybe<AudienceSplit>,
): Promise<AudienceGroup[]> {
  const { listeners, candidates, strategy } = basis;
  const groups = await divideAudience(reader, { members: listeners, listeners }, split);
  return groups.map(({ label, members }) => {
    const ages = members.flatMap(({ age }) => age ?? []);
    return {
      label,
      visitors: members.length,
      meanAge: ages.length > 0 ? ages.reduce((sum, age) => sum + age) / ages.length : null,
      genres: genreShares(members.map(({ profile }) => profile)).slice(0, GENRES_LISTED),
      ranking: groupRanking(members, candidates.tracks, strategy),
    };
  });
}
