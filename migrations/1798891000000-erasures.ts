import { SqlMigration } from "./sql-migration.js";

export class Erasures1798891000000 extends SqlMigration {
  protected readonly sql = `
    -- The random keys of the hashes. The first erasure makes one, and another store's export may bring more.
    create table erasure_secrets (
      number serial primary key,
      secret bytea not null unique
    );

    -- Who was erased, by a keyed hash of the id. Their rows dated up to erased_until are left out, and so
    -- are undated ones until a later event has started a new user of that id: then has_returned is true.
    create table erasures (
      id_hash bytea primary key,
      secret_number integer not null references erasure_secrets,
      erased_until timestamptz not null,
      has_returned boolean not null
    );

    -- Whether a table of tracks or of features, or a concert, gave the track. Erasure never removes one that did.
    -- The source of the tracks that are already here is unknown, so only the bare ids of events count as undescribed.
    alter table tracks add column described boolean not null default true;
    alter table tracks alter column described set default false;
    update tracks set described = false
    where num_nonnulls(title, artist, album, genre, release_date, acousticness, danceability, energy, valence) = 0
      and attributes = '{}'
      and key not in (select unnest(program) from concerts)
      and key in (select distinct track_key from events);
    create index track_aliases_by_track on track_aliases (track_key);

    -- Tracks that a user's files named and their events may not: those of a library, and of events that were
    -- removed. It holds the id because a library creates no user.
    create table listed_tracks (
      user_id text collate "C" not null,
      track_key integer not null,
      primary key (user_id, track_key)
    );

    -- The id of the user whose own export the file was.
    alter table imports add column owner text collate "C";
  `;
}
