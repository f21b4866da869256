import { SqlMigration } from "./sql-migration.js";

export class DefinedMetrics1798898000000 extends SqlMigration {
  protected readonly sql = `
    create table defined_metrics (
      name text collate "C" primary key,
      description text,
      definition jsonb not null
    );

    -- The defined metrics that an aggregates key may read, by name.
    alter table api_keys add column metrics text[] not null default '{}';
  `;
}
