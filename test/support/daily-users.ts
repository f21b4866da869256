import { DAY, HOUR, MONDAY, play } from "./rows.js";

/** Users who each listen once on each of `days`, counted from `MONDAY`. Their hours are spread over the day. */
export function dailyUsers(users, days, more = {}) {
  return days.flatMap((day) =>
    Array.from({ length: users }, (_, user) =>
      play(`daily${user}`, `day${day}`, MONDAY + day * DAY + (user % 24) * HOUR, more),
    ),
  );
}
