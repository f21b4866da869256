import type { Form } from "../../engine/projections.js";
import { reduce } from "../../engine/reduce.js";
import type { Reducer } from "../../engine/reducer.js";
import { KeySet } from "../../runtime/collections/key-set.js";
import { selectUsersAt } from "../../store/catalog/users/select-users-at.js";
import type { Reader } from "../../store/db/reader.js";
import type { Attendance, WeekTurnout } from "./roll.js";
import type { SeriesQuestion } from "./week-range.js";

/**
 * Runs the reducer of a series over the users who count in each of its periods: those who passed the filter at the
 * period's start. `starts` are those times.
 */
export async function reduceSeries<Question, Name extends Form, Partial extends { turnouts: WeekTurnout[] }>(
  reader: Reader,
  reducer: Reducer<Question & Attendance, Name, Partial>,
  question: Question,
  starts: number[],
  { users: filter, onlyIn, onTurnout }: SeriesQuestion,
): Promise<Partial[]> {
  const passing = await selectUsersAt(reader, filter, starts);
  const counting = passing.map((users, position) => KeySet.common(users, onlyIn?.(position) ?? null));
  const isSame = counting.every((users) => users === counting[0]);
  const attendance = {
    admitted: isSame ? undefined : counting.map((users) => users?.bits ?? null),
    listsTurnout: onTurnout !== undefined,
  };
  const partials = await reduce(reader, reducer, { ...question, ...attendance }, isSame ? counting[0] : null);
  for (const { turnouts } of partials)
    turnouts.forEach((turnout, position) => onTurnout?.(position, turnout));
  return partials;
}
