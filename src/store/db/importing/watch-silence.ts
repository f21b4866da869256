import { LOCKS } from "../locks.js";

/** Which import to watch, as PostgreSQL knows its transaction. */
export interface WatchedImport {
  backend: number;
  /** Its `now()`, as text. */
  began: string;
}

/** How long an import's process may be silent. */
export interface SilenceLimits {
  /** Once it has left staging, while another write waits for it. */
  holdingUpMs: number;
  /** At any time, since an open transaction keeps PostgreSQL from clearing out old versions of rows. */
  alwaysMs: number;
}

/**
 * SQL that lasts as long as an import's transaction, and ends that one's connection once its client has been silent for
 * too long. It runs in the server, so it works while the client is suspended.
 * `idle_in_transaction_session_timeout` would miss a client that stops halfway through a statement or its result.
 * Waits on Citus's workers cannot be seen from here, so on a distributed store it assumes that some write is waiting.
 */
export function watchSilence(
  { backend, began }: WatchedImport,
  { holdingUpMs, alwaysMs }: SilenceLimits,
): string {
  const isSilentFor = (ms: number): string => `clock_timestamp() - heard > interval '${ms} milliseconds'`;
  const hasLeftStaging = `exists (
    select from pg_locks where pid = ${backend} and locktype = 'advisory' and classid = ${LOCKS.importEnding})`;
  return `do $$
    declare
      seen record;
      heard timestamptz := clock_timestamp();
      pause float8 := 0.001;
    begin
      loop
        perform pg_stat_clear_snapshot();
        select wait_event_type, state_change into seen from pg_stat_activity where pid = ${backend} and xact_start = '${began}';
        exit when not found;
        heard := case when seen.wait_event_type = 'Client' then greatest(heard, seen.state_change) else clock_timestamp() end;
        if ${isSilentFor(alwaysMs)} then
          perform pg_terminate_backend(${backend});
        elsif ${isSilentFor(holdingUpMs)} and ${hasLeftStaging} then
          perform pg_terminate_backend(${backend}) from store
          where distributed or exists (select from pg_locks where not granted and ${backend} = any(pg_blocking_pids(pid)));
        end if;
        pause := least(2 * pause, 0.1);
        perform pg_sleep(pause);
      end loop;
    end $$`;
}
