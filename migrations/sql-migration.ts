import type { MigrationInterface, QueryRunner } from "typeorm";

/** A migration written in SQL. Stores only move forward: the way back is a backup. */
export abstract class SqlMigration implements MigrationInterface {
  protected abstract readonly sql: string;

  /** The tables that it creates. */
  get tables(): string[] {
    return [...this.sql.matchAll(/^\s*create table (\w+)/gm)].map(([, name]) => name);
  }

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(this.sql);
  }

  down(): Promise<void> {
    return Promise.reject(new Error("Migrations cannot be reverted; restore a backup instead."));
  }
}
