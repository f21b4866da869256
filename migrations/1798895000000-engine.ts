import { SqlMigration } from "./sql-migration.js";

export class Engine1798895000000 extends SqlMigration {
  protected readonly sql = `
    -- A row for each recent write. The first four arrays run in step: a user whose events changed, the number of
    -- rows added, and the times between which they changed, in milliseconds since 1970. user_keys is null where
    -- anything may have changed. assigned_keys are the users whose assignments or outcomes changed.
    -- weight is a running total of what the writes list, by which old rows are dropped.
    delete from changes;
    alter table changes drop column slot;
    alter table changes add primary key (version);
    alter table changes add column row_counts integer[], add column first_at float8[], add column last_at float8[],
      add column assigned_keys integer[], add column weight bigint not null;
    alter table store rename column writes to weight;
    alter table store add column previous_version bigint not null default 0;

    -- A cache of the engine's pages, each with the timelines of the users from user_key to last_user_key. stamp
    -- names the layout and the tables that it was read from, and version is the store's at that time.
    create table pages (
      user_key integer primary key,
      last_user_key integer not null,
      stamp text not null,
      version bigint not null,
      users integer not null,
      events integer not null,
      content bytea not null
    );
    alter table pages alter column content set storage external;

    -- The version that the latest erasure made. A page that was read before it is not stored.
    alter table store add column erased_version bigint not null default 0;
  `;
}
