import { SqlMigration } from "./sql-migration.js";

export class ActiveDays1798890000000 extends SqlMigration {
  protected readonly sql = `
    -- The users with any event on a day, and those with one in its last six hours. Day 0 is 1970-01-01, in UTC.
    create table active_days (
      day integer primary key,
      users integer not null,
      late_users integer not null
    );
    insert into active_days
    select day, count(*), count(*) filter (where late)
    from (
      select (at at time zone 'UTC')::date - date '1970-01-01' as day, bool_or((at at time zone 'UTC')::time >= '18:00') as late
      from events group by user_key, 1
    ) as user_days
    group by day;

    -- The time up to which a pipeline says that the log is whole. Null where that is inferred.
    alter table store add column declared_end timestamptz;
  `;
}
