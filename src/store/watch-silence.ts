/** Which transaction to watch, as PostgreSQL knows it. */
export interface Watched {
  backend: number;
  /** Its `now()`, as text. */
  began: string;
}

/**
 * SQL that lasts as long as another transaction, and ends that one's connection once its client has been silent for
 * `limitMs` while it holds up someone else. It runs in the server, so it works while the client is suspended.
 * `idle_in_transaction_session_timeout` would miss a client that stops halfway through a statement or its result.
 * Waits on Citus's workers cannot be seen from here, so there silence alone is enough.
 */
export function watchSilence({ backend, began }: Watched, limitMs: number): string {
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
        if clock_timestamp() - heard > interval '${limitMs} milliseconds' then
          perform pg_terminate_backend(${backend}) from store
          where distributed or exists (select from pg_locks where not granted and ${backend} = any(pg_blocking_pids(pid)));
        end if;
        pause := least(2 * pause, 0.1);
        perform pg_sleep(pause);
      end loop;
    end $$`;
}
