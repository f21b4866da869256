import type { User } from "../../store/catalog/user.js";
import { readHistories } from "../../store/catalog/users/history-table.js";
import { type Description, periodsOf } from "../../store/catalog/users/user-history.js";
import type { Reader } from "../../store/db/reader.js";

/** Null stands for an open end. */
interface AttributePeriod extends Description {
  since: Date | null;
  until: Date | null;
}

/** Each user's periods, oldest first. */
export async function attributeHistories(
  reader: Reader,
  users: readonly User[],
): Promise<AttributePeriod[][]> {
  const historyOf = await readHistories(reader, users);
  return users.map((user) => {
    const periods = periodsOf(historyOf(user));
    const starts = periods.map(({ since }) => (since === -Infinity ? null : new Date(since)));
    return periods.map((period, index) => ({
      ...period,
      since: starts[index],
      until: starts.at(index + 1) ?? null,
    }));
  });
}
