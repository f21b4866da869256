import { finished } from "node:stream/promises";
import { from as copyFrom, to as copyTo } from "pg-copy-streams";
import type { EntityManager, QueryRunner } from "typeorm";
import type pg from "pg";
import { cancelled } from "../../runtime/reprise-error.js";
import { readCopyOutput } from "./binary/copy-out.js";
import { explainFailure } from "./explain-failure.js";
import { setSearchPath } from "./schema.js";

export interface Connection {
  runner: QueryRunner;
  client: pg.PoolClient;
  /** Runs a statement, and fails if the server falls silent. One that is always quick may be given a limit. */
  watch: <Result>(statement: () => Promise<Result>, limitMs?: number) => Promise<Result>;
  /** The limit to give to a statement that is always quick. */
  quickMs: number;
}

/**
 * A transaction on one connection, which is taken when the first statement needs it. Statements run in
 * the order of the calls; once one has failed, every later one fails with the same error.
 */
export class Transaction {
  /** The server's process that runs it, once it has begun. */
  backend: number | undefined;
  /**
   * Resolves once the rows of the last `copy` have left this process, or it has failed. The server starts on them only
   * when it has them all, so work that should run beside it waits for this.
   */
  copySent: Promise<void> = Promise.resolve();
  private connection: Connection | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private ended = false;
  private pending = 0;

  constructor(
    private readonly connect: () => Promise<Connection>,
    private readonly begin: string,
  ) {}

  /** Whether a statement is under way. */
  get busy(): boolean {
    return this.pending > 0;
  }

  async rows<Row>(sql: string, parameters: unknown[] = []): Promise<Row[]> {
    return (await this.enqueue(({ client }) => client.query(sql, parameters))).rows as Row[];
  }

  /** For a statement that always gives one row. */
  async row<Row>(sql: string, parameters: unknown[] = []): Promise<Row> {
    return (await this.rows<Row>(sql, parameters))[0];
  }

  /** The values of a query that selects one column. */
  async column<Value>(text: string, values: unknown[] = []): Promise<Value[]> {
    const { rows } = await this.enqueue(({ client }) => client.query({ text, values, rowMode: "array" }));
    return rows.map(([value]) => value as Value);
  }

  /** Returns the number of rows affected. */
  async run(sql: string, parameters: unknown[] = []): Promise<number> {
    return (await this.enqueue(({ client }) => client.query(sql, parameters))).rowCount ?? 0;
  }

  /** Runs lookups or single statements through TypeORM. Never call its `save` or `remove`, which would commit. */
  entities<Result>(work: (manager: EntityManager) => Promise<Result>): Promise<Result> {
    return this.enqueue(({ runner }) => work(runner.manager));
  }

  /** Adds rows, given in COPY's binary format, to a table. */
  copy(table: string, rows: Buffer): Promise<void> {
    let onSent: () => void;
    const sent = new Promise<void>((resolve) => (onSent = resolve));
    const copied = this.enqueue(({ client }) => {
      const stream = client.query(copyFrom(`copy ${table} from stdin (format binary)`));
      stream.write(rows, () => onSent());
      return finished(stream.end());
    });
    this.copySent = Promise.race([sent, copied.catch(() => undefined)]);
    return copied;
  }

  /** The fields of a query's rows in binary, which for large values is several times as fast. It takes no parameters. */
  copyOut(
    query: string,
    allocate = (bytes: number): Buffer => Buffer.allocUnsafe(bytes),
  ): Promise<Buffer[][]> {
    return this.enqueue(({ client }) =>
      readCopyOutput(client.query(copyTo(`copy (${query}) to stdout (format binary)`)), allocate),
    );
  }

  /** Runs `work` and commits. The transaction is closed whether or not that succeeds. */
  async complete<Result>(work: (transaction: this) => Promise<Result>): Promise<Result> {
    try {
      const result = await work(this);
      await this.commit();
      return result;
    } finally {
      await this.close();
    }
  }

  async commit(): Promise<void> {
    await this.run("commit");
    await this.giveBack();
  }

  /**
   * Runs statements without parameters and commits, in one message: the locks that they take are then never held
   * while the server waits for this process. Returns the last one's rows, which must be few.
   */
  async commitAfter<Row>(sql: string): Promise<Row[]> {
    const results: unknown = await this.enqueue(({ client }) => client.query(`${sql}; commit`));
    await this.giveBack();
    return ((results as pg.QueryResult[]).at(-2)?.rows ?? []) as Row[];
  }

  /** Stops the statement under way by hanging up on the server, and fails all later ones. It must still be closed. */
  cancel(): void {
    this.ended = true;
    if (this.pending > 0) void this.connection?.client.end();
  }

  /** Lets long work between statements stop once the transaction has been cancelled or closed. */
  throwIfEnded(): void {
    if (this.ended) throw cancelled();
  }

  /** Rolls back whatever was not committed, and gives the connection back. Never fails. */
  async close(): Promise<void> {
    this.ended = true;
    await this.queue.catch(() => undefined);
    if (this.connection && !this.connection.runner.isReleased) {
      const { client, watch, quickMs } = this.connection;
      // After a failed rollback the connection's state is unknown; once ended, the pool discards it.
      await watch(() => client.query("rollback"), quickMs).catch(() => void client.end());
    }
    await this.giveBack();
  }

  private async giveBack(): Promise<void> {
    const { connection } = this;
    this.ended = true;
    this.connection = undefined;
    await connection?.runner.release();
  }

  private async start(): Promise<Connection> {
    const connection = (this.connection = await this.connect());
    const { client, watch, quickMs } = connection;
    const results: unknown = await watch(
      () => client.query(`${this.begin}; select pg_backend_pid() as pid`),
      quickMs,
    );
    this.backend = (results as pg.QueryResult<{ pid: number }>[]).at(-1)?.rows[0].pid;
    return connection;
  }

  private enqueue<Result>(statement: (connection: Connection) => Promise<Result>): Promise<Result> {
    this.pending++;
    const result = this.queue
      .then(async () => {
        this.throwIfEnded();
        const connection = this.connection ?? (await this.start());
        this.throwIfEnded();
        // TypeORM takes a connection back when it breaks or the store closes.
        if (connection.runner.isReleased) throw new Error("Connection terminated");
        return connection.watch(() => statement(connection));
      })
      .catch((error: unknown) => {
        throw this.ended ? cancelled() : explainFailure(error);
      })
      .finally(() => this.pending--);
    this.queue = result;
    return result;
  }
}

/** Left out or 0, there is no limit. */
interface TimeLimits {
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
