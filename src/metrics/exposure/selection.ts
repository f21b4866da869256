import { reduce } from "../../engine/reduce.js";
import type { KeySet } from "../../runtime/collections/key-set.js";
import { inTurns } from "../../runtime/in-turns.js";
import {
  selectTracks,
  selectUsers,
  type Maybe,
  type TrackFilter,
  type UserFilter,
} from "../../store/catalog/filters.js";
import { findKeys } from "../../store/catalog/keys.js";
import { requireSurfaceName } from "../../store/catalog/known-names.js";
import type { Reader } from "../../store/db/reader.js";
import { COUNTED_HISTORIES } from "./counted-histories.js";
import type { GroupRule, HistoryChoice } from "./history-choice.js";
import { visitColumns } from "./history-list.js";
import { parseRange, type Range, type RangeInput } from "./range.js";
import { Sample } from "./sample.js";

export interface CurveQuestion {
  users?: Maybe<UserFilter>;
  tracks?: Maybe<TrackFilter>;
  range?: Maybe<RangeInput>;
}

/** Which histories a curve is about. Null stands for every user, or every track. */
export interface Selection {
  users: KeySet | null;
  tracks: KeySet | null;
  range: Range;
  /** The exposure after which a sample's curve stops. Left out, it goes as far as the plays do. */
  endOf?: (sample: Sample) => number;
}

export async function selectHistories(reader: Reader, question: CurveQuestion): Promise<Selection> {
  const range = parseRange(question.range);
  if (range.discoveredOn !== null) await requireSurfaceName(reader, "range.discoveredOn", range.discoveredOn);
  return {
    range,
    users: await selectUsers(reader, question.users),
    tracks: await selectTracks(reader, question.tracks),
  };
}

/** The selection as a reducer takes it. The users are left out, since the engine is given them separately. */
export async function choiceOf(
  reader: Reader,
  { tracks, range }: Pick<Selection, "tracks" | "range">,
  groups: GroupRule,
): Promise<HistoryChoice> {
  const { discoveredOn, startedFrom, startedTo } = range;
  const [firstContext] = discoveredOn === null ? [null] : await findKeys(reader, "contexts", [discoveredOn]);
  return { tracks: tracks?.bits ?? null, firstContext, startedFrom, startedTo, groups };
}

/** The sample of each group that has a counted history, by its number, in one pass. */
export async function gatherSamples(
  reader: Reader,
  selection: Selection,
  groups: GroupRule,
): Promise<Map<number, Sample>> {
  const { range, users } = selection;
  const choice = await choiceOf(reader, selection, groups);
  const partials = await reduce(reader, COUNTED_HISTORIES, { choice, range }, users);

  const samples = new Map<number, Sample>();
  await inTurns(partials, (partial) =>
    visitColumns(partial, (history, index) => {
      let sample = samples.get(partial.groups[index]);
      if (!sample) samples.set(partial.groups[index], (sample = new Sample(range)));
      sample.addCounted(partial.users[index], history);
    }),
  );
  await inTurns(partials, ({ endings: { firsts, seconds, counts } }) =>
    firsts.forEach((group, index) => samples.get(group)?.addEndings(seconds[index], counts[index])),
  );
  return samples;
}
