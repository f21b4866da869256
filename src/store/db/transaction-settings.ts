import { setSearchPath } from "./schema.js";

/** Left out or 0, there is no limit. */
export interface TimeLimits {
  statementSeconds?: number;
  lockSeconds?: number;
}

/**
 * SQL that sets all that the code relies on, whatever the defaults of the server, the database and the role.
 * It lasts for one transaction, since a pooler such as PgBouncer may run the next in another session.
 *
 * The first line has Citus repeat the others on its workers, and does nothing without Citus. Only
 * PostgreSQL 17 and later have `transaction_timeout`.
 */
export function transactionSettings({ statementSeconds = 0, lockSeconds = 0 }: TimeLimits = {}): string {
  return `
    set local citus.propagate_set_commands = 'local';
    set local statement_timeout = ${1000 * statementSeconds};
    set local lock_timeout = ${1000 * lockSeconds};
    set local idle_in_transaction_session_timeout = 0;
    ${setSearchPath()};
    set local client_encoding = 'UTF8';
    set local standard_conforming_strings = on;
    set local array_nulls = on;
    set local datestyle = 'ISO, MDY';
    set local intervalstyle = 'postgres';
    set local timezone = 'UTC';
    set local bytea_output = 'hex';
    set local extra_float_digits = 1;
    set local jit = off;
    select set_config('transaction_timeout', '0', true) where current_setting('transaction_timeout', true) <> '0'`;
}
