import { SqlMigration } from "./sql-migration.js";

const EVENT_KEY = "user_key, track_key, at, context_key, ms_played, kind, listened, source";

/** Nothing says which file or live write brought the rows that are already here, so they share two sources. */
const UNTRACED_EVENTS = 1;
const UNTRACED_ACCOUNT_PLAYS = 2;

/** When the account play `a` began. Times go through UTC because Citus takes only immutable functions of columns. */
const START = "(a.ended_at at time zone 'UTC' - a.ms_played * interval '1 millisecond') at time zone 'UTC'";

const IS_SAME_PLAY = `e.user_key = a.user_key and e.track_key = a.track_key and e.at = ${START}
  and e.ms_played = a.ms_played and e.context_key = 0 and e.kind = 0 and e.listened = -1`;

export class Sources1798893000000 extends SqlMigration {
  protected readonly sql = `
    -- The events of one file as it was read, by a hash that does not depend on their order. row_count is
    -- how many rows of events, set_aside_events and spotify_spans name it; a source goes with its last row.
    create table sources (
      key serial primary key,
      kind text not null check (kind in ('exact', 'account', 'scrobble')),
      fingerprint text collate "C" not null,
      row_count bigint not null default 0,
      unique (kind, fingerprint)
    );
    alter sequence sources_key_seq restart with ${UNTRACED_ACCOUNT_PLAYS + 1};
    create index sources_that_give_way on sources (key) where kind <> 'exact';

    -- An event has a row for each source that holds it; 0 stands for all live writes. A constant default
    -- rewrites no row, and the column fits in the padding of both the rows and the index.
    alter table events add column source integer not null default ${UNTRACED_EVENTS};
    alter table events alter column source set default 0;

    alter table spotify_spans add column source integer not null default ${UNTRACED_EVENTS};
    alter table spotify_spans alter column source drop default;
    alter table spotify_spans drop constraint spotify_spans_pkey;
    alter table spotify_spans add primary key (user_key, first_end, last_end, source);

    -- The rows that do not count while a fuller source has their play.
    create table set_aside_events (like events, primary key (${EVENT_KEY}));

    -- An account play before or after all of its user's extended history is in events too. The others are set
    -- aside. Some of those lie between two files, and \`reprise rebuild\` brings them back with their rollups.
    update events e set source = ${UNTRACED_ACCOUNT_PLAYS} from spotify_account_plays a
    where ${IS_SAME_PLAY} and not (
      exists (select from spotify_spans s where s.user_key = a.user_key and s.last_end >= a.ended_at) and
      exists (select from spotify_spans s where s.user_key = a.user_key
              and date_trunc('minute', s.first_end at time zone 'UTC') <= a.ended_at at time zone 'UTC'));
    insert into set_aside_events
    select user_key, track_key, ${START}, 0, ms_played, 0, -1, ${UNTRACED_ACCOUNT_PLAYS} from spotify_account_plays a
    where not exists (select from events e where ${IS_SAME_PLAY} and e.source = ${UNTRACED_ACCOUNT_PLAYS});

    insert into sources
    select ${UNTRACED_ACCOUNT_PLAYS}, 'account', 'untraced', plays
    from (select count(*) as plays from spotify_account_plays) as a where plays > 0;
    insert into sources
    select ${UNTRACED_EVENTS}, 'exact', 'untraced', events + spans
    from (select count(*) as events from events where source = ${UNTRACED_EVENTS}) as e,
         (select count(*) as spans from spotify_spans) as s
    where events + spans > 0;

    drop table spotify_account_plays;
    alter table events drop constraint events_pkey;
    alter table events add primary key (${EVENT_KEY});

    -- Each option is its flag and then, after a space, its value without any quotes.
    alter table imports alter column options type text[] using array_remove(
      regexp_split_to_array(options, ' (?=--(?:encoding|timezone|repeated-hour|date-order|decimal|map) )'), '');

    -- Whether it is one of the imports and removals that left the untraced rows.
    alter table imports add column is_untraced boolean not null default false;
    update imports set is_untraced = true
    where kind in ('events', 'spotify-extended', 'spotify-account', 'spotify-account-plays', 'spotify-playlists',
                   'lastfm', 'lastfm-1k', 'listenbrainz', 'apple-music');
  `;
}
