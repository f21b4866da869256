import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../runtime/collections/group-by.js";
import { badInput, quote, RepriseError } from "../../runtime/reprise-error.js";
import { createKeys } from "../catalog/keys.js";
import type { UserWriteReport } from "../db/write-report.js";
import type { Writer } from "../db/writer.js";
import { admitRows } from "../erasure/erasures.js";
import { MOST_VISITORS, requireConcert, type Concert } from "./concert.js";
import { newVisitor } from "./insert-concert.js";
import { readVisitors, saveVisitors, type Prediction } from "./visitors.js";

export interface PredictionRow {
  userId: string;
  trackId: string;
  rank: number | null;
  group: string | null;
}

/** Adds visitors to a concert. Those whom it has already must agree with the rows, as their predictions are frozen. */
export async function restorePredictions(
  writer: Writer,
  name: string,
  given: PredictionRow[],
): Promise<UserWriteReport> {
  await writer.lockUsers("everyone");
  const { rows, erased } = await admitRows(writer, given, "userId");
  const byUser = groupBy(rows, ({ userId }) => userId);
  const concert = await requireConcert(writer, name);
  const keys = await createKeys(writer, "users", [...byUser.keys()]);
  const visitors = await readVisitors(writer, concert.key);
  const known = new Map(visitors.map((visitor) => [visitor.userKey, visitor]));

  let stored = 0;
  const added = [...byUser].flatMap(([id, theirs], index) => {
    const prediction = predictionOf(concert, id, theirs);
    const visitor = known.get(keys[index]);
    if (visitor && !isDeepStrictEqual({ group: visitor.group, ranks: visitor.ranks }, prediction))
      refuse(concert, id, "differ from the stored ones, which are frozen");
    if (visitor) return [];
    stored += new Set(theirs.map(({ trackId }) => trackId)).size;
    return newVisitor(concert, keys[index], prediction);
  });
  if (known.size + added.length > MOST_VISITORS)
    throw new RepriseError(
      "BAD_USER_INPUT",
      `${quote(name)} would have more than the ${MOST_VISITORS} visitors that a concert takes.`,
    );
  await saveVisitors(writer, concert.key, added);
  return { stored, duplicates: rows.length - stored, erased };
}

function predictionOf(concert: Concert, id: string, rows: PredictionRow[]): Prediction {
  const { program } = concert;
  const [{ group }] = rows;
  const given = new Map<string, number | null>();
  for (const { trackId, rank, group: other } of rows) {
    if (!program.includes(trackId)) throw badInput("track_id", trackId, `a song of ${quote(concert.name)}`);
    if (rank !== null && !(rank >= 1 && rank <= program.length && Number.isInteger(2 * rank)))
      throw badInput("predicted_rank", rank, `a whole number or a half from 1 to ${program.length}`);
    if (other !== group) refuse(concert, id, "name two groups");
    if (given.has(trackId) && given.get(trackId) !== rank)
      refuse(concert, id, `give ${quote(trackId)} two ranks`);
    given.set(trackId, rank);
  }
  const ranks = program.flatMap((trackId) => given.get(trackId) ?? []);
  if (ranks.length > 0 && ranks.length < program.length)
    refuse(concert, id, `rank only ${ranks.length} of its ${program.length} songs`);
  return { group, ranks: ranks.length > 0 ? ranks : null };
}

function refuse({ name }: Concert, id: string, problem: string): never {
  throw new RepriseError("BAD_USER_INPUT", `The predictions for ${quote(id)} at ${quote(name)} ${problem}.`);
}
