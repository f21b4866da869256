import type { User } from "../../store/entities/user.js";
import type { Reader } from "../../store/reader.js";
import { readHistories } from "../../store/users/history-table.js";
import { type Description, periodsOf } from "../../store/users/user-history.js";

/** Null stands for an open end. */
export interface AttributePeriod extends Description {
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
