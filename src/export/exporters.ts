import { CONCERT_EXPORTERS } from "./concert-exporters.js";
import { EVENT_EXPORTERS } from "./event-exporters.js";
import { EXPERIMENT_EXPORTERS } from "./experiment-exporters.js";
import { type Exporter, isoTime } from "./exporter.js";
import { USER_EXPORTER } from "./user-exporter.js";

/** Every table of an export. Files are numbered in this order, which is the order in which they are imported. */
export const EXPORTERS: Exporter[] = [
  {
    name: "access",
    sql: "select true as store_needs_key from store where needs_key or exists (select from api_keys)",
  },
  {
    name: "erasures",
    sql: `select encode(secret, 'hex') as erasure_key, encode(id_hash, 'hex') as id_hash,
                 ${isoTime("erased_until")} as erased_until, has_returned
          from erasures join erasure_secrets on number = secret_number order by number`,
  },
  USER_EXPORTER,
  {
    name: "tracks",
    sql: `select id as track_id, title, artist, album, genre, release_date,
                 acousticness, danceability, energy, valence, attributes
          from tracks where described order by key`,
  },
  {
    name: "track-aliases",
    sql: "select id as track_id, alias as track_alias from track_aliases join tracks on key = track_key where described",
  },
  ...EVENT_EXPORTERS,
  {
    name: "listed-tracks",
    sql: "select user_id as listed_by, id as listed_track from listed_tracks join tracks on key = track_key",
  },
  {
    name: "track-names",
    sql: `select id as named_track, title, artist, album, alias
          from tracks left join track_aliases on track_key = key
          where not described and num_nonnulls(title, artist, album, alias) > 0`,
  },
  {
    name: "surveys",
    sql: `select id as user_id, date '1970-01-05' + 7 * week as week, nullif(surface, '') as surface,
                 nullif(question, '') as question, score
          from surveys join users on key = user_key`,
  },
  {
    name: "log-end",
    sql: `select ${isoTime("declared_end")} as declared_log_end from store where declared_end is not null`,
  },
  ...EXPERIMENT_EXPORTERS,
  {
    name: "models",
    sql: `select kind as model_kind, surface, version as model_version, ${isoTime("fitted_at")} as fitted_at,
                 content::text as content
          from models order by kind, surface, version`,
  },
  ...CONCERT_EXPORTERS,
];
