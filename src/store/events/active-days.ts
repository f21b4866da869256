import { DAY, dayOf, HOUR } from "../calendar.js";
import type { Transaction } from "../transaction.js";

/** A day's last six hours show whether its log was cut short. */
const LATE_FROM = DAY - 6 * HOUR;

export interface ActiveDay {
  day: number;
  /** Those with any event on the day. */
  users: number;
  /** Those with an event in its last six hours. */
  lateUsers: number;
}

/** The days that have events, oldest first. */
export function readActiveDays(transaction: Transaction): Promise<ActiveDay[]> {
  return transaction.rows(`select day, users, late_users as "lateUsers" from active_days order by day`);
}

/** What one write does to each day's active users. */
export class ActiveDayTally {
  private readonly changes = new Map<number, ActiveDay>();

  /** Counts one user in (1) or out (-1), on the days of `events`, which are all of theirs on those days. */
  count(events: readonly { at: number }[], sign: 1 | -1): void {
    const wasLate = new Map<number, boolean>();
    for (const { at } of events) {
      const day = dayOf(at);
      if (!wasLate.get(day)) wasLate.set(day, at - day * DAY >= LATE_FROM);
    }
    for (const [day, late] of wasLate) {
      const change = this.changes.get(day) ?? { day, users: 0, lateUsers: 0 };
      change.users += sign;
      if (late) change.lateUsers += sign;
      this.changes.set(day, change);
    }
  }

  /** The store's row must be locked, so that writers take turns here. */
  async save(writer: Transaction): Promise<void> {
    const changes = [...this.changes.values()].filter(
      ({ users, lateUsers }) => users !== 0 || lateUsers !== 0,
    );
    if (changes.length === 0) return;
    await writer.run(
      `insert into active_days as old select * from unnest($1::integer[], $2::integer[], $3::integer[])
       on conflict (day) do update
         set users = old.users + excluded.users, late_users = old.late_users + excluded.late_users`,
      (["day", "users", "lateUsers"] as const).map((column) => changes.map((change) => change[column])),
    );
    if (changes.some(({ users }) => users < 0)) await writer.run("delete from active_days where users = 0");
  }
}
