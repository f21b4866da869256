import { reduce } from "../../engine/reduce.js";
import { KeySet } from "../../runtime/collections/key-set.js";
import { badInput, quote, RepriseError } from "../../runtime/reprise-error.js";
import type { Maybe } from "../../store/catalog/filters.js";
import { findKeys } from "../../store/catalog/keys.js";
import type { Reader } from "../../store/db/reader.js";
import { NOT_GIVEN } from "../../store/events/event.js";
import { LIST_PLAYS, type ListedPlay } from "./list-plays.js";
import { encodeCursor, LARGEST_PAGE, openPage } from "./paging.js";

/** The most plays that all the users of a batch may have together, when whole histories are asked for. */
const MOST_UNPAGED_PLAYS = 100 * LARGEST_PAGE;

/** The end of the year 9999. */
const LATEST_TIME = 253_402_300_799_999;

export interface PlaysQuestion {
  track: string;
  /** Left out, all of them, unless they are more than a page can hold. */
  first?: Maybe<number>;
  after?: Maybe<string>;
}

interface Play {
  exposure: number;
  timestamp: Date;
  msPlayed: number | null;
  listened: boolean;
  context: string | null;
  cursor: () => string;
}

/** A play's number in its history, its time, and its number among the plays at that same time. */
type PlayPosition = [exposure: number, at: number, tie: number];

const START: PlayPosition = [0, -1, 0];

/** A page of each user's history with one track. */
export async function playsOfUsers(
  reader: Reader,
  users: readonly number[],
  question: PlaysQuestion,
): Promise<Play[][]> {
  // A cursor belongs to one history, so with one there is only one user.
  const [start] = users.map((user) => startOf(user, question));
  const pages = await readPages(reader, users, question, start);
  const contexts = await reader.rows<{ key: number; id: string }>(
    "select key, id from contexts where key = any($1)",
    [[...new Set([...pages.values()].flat().map(({ context }) => context))]],
  );
  const names = new Map(contexts.map(({ key, id }) => [key, id]));
  return users.map((user) => {
    let previous = start;
    return (pages.get(user) ?? []).map((play) => {
      const [exposure, at, tie] = previous;
      const position: PlayPosition = [exposure + 1, play.at, play.at === at ? tie + 1 : 1];
      previous = position;
      return {
        exposure: exposure + 1,
        timestamp: new Date(play.at),
        msPlayed: play.msPlayed === NOT_GIVEN ? null : play.msPlayed,
        listened: play.listened,
        context: names.get(play.context) ?? null,
        cursor: () => encodeCursor(listName(user, question), position),
      };
    });
  });
}

function listName(user: number, { track }: PlaysQuestion): string {
  return `plays ${user} ${track}`;
}

function startOf(user: number, question: PlaysQuestion): PlayPosition {
  const page = { first: question.first ?? LARGEST_PAGE, after: question.after };
  const position = openPage<PlayPosition>(listName(user, question), page, ["number", "number", "number"]);
  if (position?.some((part) => !Number.isInteger(part) || part < 0 || part > LATEST_TIME))
    throw badInput("after", question.after, "the cursor of a play of the same history");
  return position ?? START;
}

async function readPages(
  reader: Reader,
  users: readonly number[],
  { track: trackId, first }: PlaysQuestion,
  [, at, tie]: PlayPosition,
): Promise<Map<number, ListedPlay[]>> {
  const [track] = await findKeys(reader, "tracks", [trackId]);
  const size = first ?? LARGEST_PAGE + 1;
  const isPaged = typeof first === "number";
  const wanted = { track, from: at, passed: tie, size, most: isPaged ? Infinity : MOST_UNPAGED_PLAYS };
  const pages = new Map((await reduce(reader, LIST_PLAYS, wanted, new KeySet(new Set(users)))).flat());
  if (isPaged) return pages;
  const sizes = [...pages.values()].map(({ length }) => length);
  const refuse = (subject: string, most: number): never => {
    const advice = "Give plays a `first`, and the last play's `cursor` as `after` for the next page.";
    throw new RepriseError("LIMIT_EXCEEDED", `${subject} over ${most} plays. ${advice}`);
  };
  if (sizes.some((length) => length > LARGEST_PAGE))
    refuse(`A history with ${quote(trackId)} has`, LARGEST_PAGE);
  if (sizes.reduce((sum, length) => sum + length, 0) > MOST_UNPAGED_PLAYS)
    refuse(`The histories with ${quote(trackId)} have`, MOST_UNPAGED_PLAYS);
  return pages;
}
