import { sumOf } from "../../runtime/collections/sum-of.js";
import { offloaded } from "../../runtime/in-worker.js";
import { badInput, RepriseError, within } from "../../runtime/reprise-error.js";
import type { Maybe } from "../../store/catalog/filters.js";
import { AUDIO_FEATURES } from "../../store/catalog/rows.js";
import type { Track } from "../../store/catalog/track.js";
import { MOST_SONGS } from "../../store/concerts/concert.js";
import type { Reader } from "../../store/db/reader.js";
import { audienceGroups } from "./audience-groups.js";
import { CHOOSE_PAIRS } from "./choose-pairs.js";
import type { AudienceSplit } from "./divide-audience.js";
import type { Program } from "./program.js";

export const MOST_PAIRS = MOST_SONGS / 2;
const FEW_SONGS = 150;

export interface PairsQuestion {
  count: number;
  minDistance: number;
  groups?: Maybe<AudienceSplit>;
}

export interface ContrastingPair {
  first: Track;
  second: Track;
  distance: number;
  split: number;
  groups: { label: string; firstRank: number; secondRank: number }[];
}

/** Pairs of the programme's songs that sound different and that the audience's groups disagree on. */
export async function contrastingPairs(
  reader: Reader,
  plan: Program,
  question: PairsQuestion,
): Promise<ContrastingPair[]> {
  const songs = plan.program;
  const { required } = plan.basis;
  const count = within("count", question.count, 1, MOST_PAIRS);
  const minDistance = within("minDistance", question.minDistance, 0, Math.sqrt(AUDIO_FEATURES.length));
  if (2 * count < required.size)
    throw badInput("count", count, `room for the ${required.size} required songs`);
  if (required.size === songs.length && songs.length % 2 === 1)
    throw new RepriseError(
      "BAD_USER_INPUT",
      "One required song has no other to pair with. Raise size, or add a candidate.",
    );

  const groups = (await audienceGroups(reader, plan, question.groups)).map(({ label, visitors, ranking }) => {
    const byTrack = new Map(ranking.map((ranked) => [ranked.track, ranked]));
    return { label, visitors, songs: songs.flatMap((track) => byTrack.get(track) ?? []) };
  });
  const grouped = sumOf(groups, "visitors");
  const pairs = await offloaded(songs.length > FEW_SONGS, CHOOSE_PAIRS, {
    sounds: songs.map((track) => AUDIO_FEATURES.flatMap((feature) => track[feature] ?? [])),
    groups: groups.map((group) => ({
      share: group.visitors / grouped,
      scores: group.songs.map(({ score }) => score),
    })),
    required: songs.map(({ id }) => required.has(id)),
    count,
    minDistance,
  });
  return pairs.map(({ songs: [a, b], distance, split }) => ({
    first: songs[a],
    second: songs[b],
    distance,
    split,
    groups: groups.map((group) => ({
      label: group.label,
      firstRank: group.songs[a].rank,
      secondRank: group.songs[b].rank,
    })),
  }));
}
