import { histories } from "../../engine/projections.js";
import { readEach } from "../../engine/read-each.js";
import { within } from "../../runtime/reprise-error.js";
import { findKeys, UNKNOWN } from "../../store/catalog/keys.js";
import type { Reader } from "../../store/db/reader.js";
import type { Fitted } from "../../store/models/model-kind.js";
import { readTrackIds } from "../play-log/read-play-log.js";
import { RECOMMENDERS, unpack, type Recommender } from "./model.js";
import { type Ranked, popularFor, rankInWorkers, type UserListens } from "./rank.js";
import { weigher } from "./weighting.js";

export const MOST_RECOMMENDATIONS = 100;

export type RecommendationBasis = "PERSONAL" | "POPULAR";

export interface Recommendation {
  trackId: string;
  score: number;
  basis: RecommendationBasis;
  model: Fitted<Recommender>;
}

/** Tracks that each user has never played, from their plays up to now and the newest model. */
export async function recommendations(
  reader: Reader,
  users: readonly number[],
  first: number,
): Promise<Recommendation[][]> {
  within("first", first, 1, MOST_RECOMMENDATIONS);
  const model = await RECOMMENDERS.require(reader, null);
  const { side, popular } = unpack(model);
  const listens = await readUserListens(reader, model, users);
  const known = listens.filter(({ liked }) => liked.length > 0);
  const ranked = await rankInWorkers(side, known, first);
  const personal = new Map(known.map((user, index) => [user, ranked[index]]));
  const withShare = (column: number): Ranked => ({ column, score: model.listeners[column] / model.users });
  return listens.map((user) => {
    const top = personal.get(user) ?? popularFor(user, popular, first).map(withShare);
    const basis = personal.has(user) ? "PERSONAL" : "POPULAR";
    return top.map(({ column, score }) => ({ trackId: model.trackIds[column], score, basis, model }));
  });
}

async function readUserListens(
  reader: Reader,
  model: Fitted<Recommender>,
  users: readonly number[],
): Promise<UserListens[]> {
  const weigh = weigher(model.scale);
  const weighed = new Map<number, { track: number; weight: number }[]>();
  for (const [user, history] of await readEach(reader, histories("all"), users)) {
    const own: { track: number; weight: number }[] = [];
    while (history.next()) own.push({ track: history.track, weight: weigh(history) });
    weighed.set(user, own);
  }
  const tracks = [...weighed.values()].flat().map(({ track }) => track);
  const ids = await readTrackIds(reader, tracks);
  const { columnOf } = unpack(model);
  const gone = await goneColumns(reader, model);
  return users.map((user) => {
    const played = (weighed.get(user) ?? [])
      .map(({ track, weight }) => ({ column: columnOf.get(ids.get(track) ?? "") ?? -1, weight }))
      .filter(({ column }) => column >= 0)
      .sort((a, b) => a.column - b.column);
    const liked = played.filter(({ weight }) => weight > 0);
    return {
      liked: liked.map(({ column }) => column),
      weights: liked.map(({ weight }) => weight),
      played: played.map(({ column }) => column).concat(gone),
    };
  });
}

/** The model's tracks that an erasure has since removed. They count as played, so that none is recommended. */
async function goneColumns(reader: Reader, model: Fitted<Recommender>): Promise<number[]> {
  return reader.memory.remember(
    `gone from recommender ${model.version}`,
    (await reader.state()).catalogVersion,
    async () =>
      (await findKeys(reader, "tracks", model.trackIds)).flatMap((key, column) =>
        key === UNKNOWN ? [column] : [],
      ),
    (columns) => 8 * columns.length,
  );
}
