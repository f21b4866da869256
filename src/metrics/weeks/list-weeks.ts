import { reduce } from "../../engine/reduce.js";
import { selectUsers, userConditions, type Maybe, type UserFilter } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { connectionOf, openPage, type Connection, type PageRequest } from "../catalog/paging.js";
import { COUNT_WEEKS } from "./count-weeks.js";
import { readRecords, findSurface, type Surface } from "./surface.js";
import type { UserWeek } from "./user-week.js";
import { openSpan, type WeekRange } from "./week-range.js";

interface UserWeeksQuestion extends WeekRange, PageRequest {
  surface?: Maybe<string>;
  users?: Maybe<UserFilter>;
}

const MOST_USERS_AT_ONCE = 20_000;

/** Each user's weeks, oldest first. */
export async function weeksOfUsers(
  reader: Reader,
  users: readonly number[],
  surface: Surface,
): Promise<UserWeek[][]> {
  const recordOf = await readRecords(reader, surface, users);
  return users.map((user) => {
    const record = recordOf(user);
    return record.weeks().map((week) => ({ user, surface, record, week }));
  });
}

/** By user id, then oldest first. Users are taken in ever larger batches until the page is full. */
export async function listUserWeeks(
  reader: Reader,
  question: UserWeeksQuestion,
): Promise<Connection<UserWeek>> {
  const after = openPage<[string, number]>("userWeeks", question, ["string", "number"]);
  const span = openSpan(question);
  const surface = await findSurface(reader, question.surface);
  const selected = await userConditions(reader, question.users);
  const rows: (UserWeek & { id: string })[] = [];
  let rest = selected.and("id >= $?", after?.[0]);
  let size = 20 + (question.first >> 2);
  while (rows.length <= question.first) {
    const users = await reader.rows<{ key: number; id: string }>(
      `select key, id from users where ${rest.sql} order by id limit ${size}`,
      rest.parameters,
    );
    const keys = users.map(({ key }) => key);
    (await weeksOfUsers(reader, keys, surface)).forEach((weeks, index) => {
      const { id } = users[index];
      const first = id === after?.[0] ? Math.max(after[1] + 1, span.first) : span.first;
      for (const row of weeks) if (row.week >= first && row.week <= span.last) rows.push({ ...row, id });
    });
    if (users.length < size) break;
    rest = selected.and("id > $?", users[size - 1].id);
    size = Math.min(4 * size, MOST_USERS_AT_ONCE);
  }
  const total = async (): Promise<number> => {
    const selected = await selectUsers(reader, question.users);
    const counts = await reduce(reader, COUNT_WEEKS, { surface: surface.key, span }, selected);
    return counts.reduce((sum, count) => sum + count, 0);
  };
  return connectionOf("userWeeks", question, rows, ({ id, week }) => [id, week], total);
}
