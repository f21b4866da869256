import { SqlMigration } from "./sql-migration.js";

export class Definitions1798892000000 extends SqlMigration {
  protected readonly sql = `
    -- Every definition that an experiment has had, numbered from 1. The last is in force.
    -- defined_at is null where it is not known. amendments names the parts that were changed after data had come.
    create table experiment_definitions (
      experiment_key integer not null,
      version integer not null,
      definition jsonb not null,
      defined_at timestamptz,
      amendments text[] not null default '{}',
      primary key (experiment_key, version)
    );

    insert into experiment_definitions (experiment_key, version, definition)
    select key, 1, definition from experiments where definition is not null;

    alter table experiments drop column definition;
  `;
}
