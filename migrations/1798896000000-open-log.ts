import { SqlMigration } from "./sql-migration.js";

const OLD_KEY = "track_key, context_key, ms_played, name_key, listened, source";

export class OpenLog1798896000000 extends SqlMigration {
  protected readonly sql = `
    -- Nothing that follows from the events is stored beside them, not even which of them give way.
    drop table histories;
    drop table user_weeks;
    drop table active_days;
    alter table store drop column events, drop column listens, drop column skips,
      drop column first_event_at, drop column last_event_at;
    insert into events select * from set_aside_events;
    delete from contexts where events = 0 and key not in (select distinct context_key from set_aside_events);
    alter table contexts drop column events;
    drop table set_aside_events;

    -- Names take the lowest free keys, since a row of events has two bytes for its own and one for a property's.
    create table event_names (
      key smallint primary key,
      id text collate "C" not null unique
    );
    insert into event_names values (0, 'play'), (1, 'save'), (2, 'playlist_add'), (3, 'artist_view'), (4, 'album_view');

    create table property_names (
      key smallint primary key check (key < 256),
      id text collate "C" not null unique
    );

    create table property_values (
      key serial primary key,
      name_key smallint not null,
      value text collate "C" not null
    );
    create unique index property_values_by_id on property_values ((name_key::text || ':' || value));

    -- A row is what one source said of an event. No column is null, which would take 8 bytes more: track_key is 0 for
    -- none, value is NaN and id is empty. properties has 5 bytes for each: the key of its name, then of its value.
    -- revision orders the rows of one event, and tells apart those of one user, time and source.
    alter table events rename column kind to name_key;
    alter table events add column value double precision not null default 'NaN';
    alter table events add column revision integer not null default 0;
    alter table events add column id text collate "C" not null default '';
    alter table events add column properties bytea not null default '';
    update events e set revision = numbered.revision
    from (
      select user_key, at, ${OLD_KEY}, row_number() over (partition by user_key, at order by ${OLD_KEY}) - 1 as revision
      from events
    ) as numbered
    where numbered.revision > 0 and e.user_key = numbered.user_key and e.at = numbered.at
      and (${OLD_KEY.replace(/\w+/g, "e.$&")}) = (${OLD_KEY.replace(/\w+/g, "numbered.$&")});
    alter table events drop constraint events_pkey;
    alter table events add primary key (user_key, at, source, revision);
    create index events_by_id on events (user_key, id) where id <> '';

    -- The keys that an import under way will give to new ids. A crash empties the table, and ends that import too.
    create unlogged table reserved_keys (
      keyed_table text collate "C" not null,
      id text collate "C" not null,
      key integer not null,
      primary key (keyed_table, id)
    );
  `;
}
