import { SqlMigration } from "./sql-migration.js";

export class Definitions1798892000000 extends SqlMigration {
  protected readonly sql = `
    -- Every definition that an experiment has had, numbered from 1.
    create table experiment_definitions (
      experiment_key integer not null,
      version integer not null,
      definition jsonb not null,
      primary key (experiment_key, version)
    );
  `;
}
