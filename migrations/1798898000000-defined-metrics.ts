import { SqlMigration } from "./sql-migration.js";

export class DefinedMetrics1798898000000 extends SqlMigration {
  protected readonly sql = `
    create table defined_metrics (
      name text collate "C" primary key,
      description text,
      definition jsonb not null
    );
  `;
}
