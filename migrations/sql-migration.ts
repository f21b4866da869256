import type { MigrationInterface, QueryRunner } from "typeorm";

/** A semicolon that ends a line, unless the line is a comment. */
const STATEMENT_END = /;(?<!^ *--.*)$/m;

/** A migration written in SQL. Stores only move forward: the way back is a backup. */
export abstract class SqlMigration implements MigrationInterface {
  protected abstract readonly sql: string;

  /** The store's tables after this migration, given those before it. A test checks this reading of the SQL. */
  tablesAfter(before: string[]): string[] {
    const tables = new Set(before);
    for (const [, action, name] of this.sql.matchAll(/^\s*(create|drop) (?:unlogged )?table (\w+)/gm)) {
      if (action === "create") tables.add(name);
      else tables.delete(name);
    }
    return [...tables];
  }

  /** One statement at a time: to alter a distributed table, Citus sends its workers the whole message. */
  async up(runner: QueryRunner): Promise<void> {
    for (const statement of this.sql.split(STATEMENT_END)) await runner.query(statement);
  }

  down(): Promise<void> {
    return Promise.reject(new Error("Migrations cannot be reverted; restore a backup instead."));
  }
}
