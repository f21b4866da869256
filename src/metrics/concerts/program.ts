import { badInput, within } from "../../runtime/reprise-error.js";
import type { Maybe, UserFilter } from "../../store/catalog/filters.js";
import type { Track } from "../../store/catalog/track.js";
import type { Reader } from "../../store/db/reader.js";
import { MOST_CANDIDATES, readCandidates, type Candidates } from "../taste/candidates.js";
import type { RankedTrack } from "../taste/ranking.js";
import { readAudience, type Listener } from "./audience.js";
import { groupRanking, type GroupStrategy } from "./group-ranking.js";

export interface ProgramQuestion {
  audience: UserFilter;
  candidates: string[];
  size?: Maybe<number>;
  strategy: GroupStrategy;
  required?: Maybe<string[]>;
  excluded?: Maybe<string[]>;
}

export interface Program {
  visitors: number;
  visitorsWithoutProfile: number;
  ranking: RankedTrack[];
  program: Track[];
  /** What groups and pairs are made from. */
  basis: { listeners: Listener[]; candidates: Candidates; strategy: GroupStrategy; required: Set<string> };
}

/** Ranks the candidates for an audience, and takes the required songs and the best of the rest. */
export async function concertProgram(reader: Reader, question: ProgramQuestion): Promise<Program> {
  const { strategy } = question;
  const candidates = await readCandidates(reader, question.candidates);
  const [required, excluded] = [songsOf(question, "required"), songsOf(question, "excluded")];
  const both = [...required].find((id) => excluded.has(id));
  if (both !== undefined) throw badInput("An excluded song", both, "one that is not also required");
  const size = within("size", question.size ?? MOST_CANDIDATES, 1, MOST_CANDIDATES);
  if (size < required.size) throw badInput("size", size, `room for the ${required.size} required songs`);

  const { members, listeners } = await readAudience(reader, question.audience, candidates);
  const ranking = groupRanking(listeners, candidates.tracks, strategy);
  let free = size - required.size;
  const program = ranking
    .map(({ track }) => track)
    .filter(({ id }) => required.has(id) || (!excluded.has(id) && free-- > 0));
  return {
    visitors: listeners.length,
    visitorsWithoutProfile: members.length - listeners.length,
    ranking,
    program,
    basis: { listeners, candidates, strategy, required },
  };
}

function songsOf(question: ProgramQuestion, list: "required" | "excluded"): Set<string> {
  const candidates = new Set(question.candidates);
  const ids = question[list] ?? [];
  const stray = ids.findIndex((id) => !candidates.has(id));
  if (stray >= 0) throw badInput(`${list}[${stray}]`, ids[stray], "one of the candidates");
  return new Set(ids);
}
