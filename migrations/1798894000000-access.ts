import { SqlMigration } from "./sql-migration.js";

export class Access1798894000000 extends SqlMigration {
  protected readonly sql = `
    -- The user attributes by which an aggregates key may filter and group.
    alter table api_keys add column attributes text[] not null default '{}';

    -- Set by the export of a store that had keys, so that its copy is not open before it has its own.
    alter table store add column needs_key boolean not null default false;

    -- The tallies before and after an erasure differ by that visitor's answers.
    alter table concerts add column lost_visitor boolean not null default false;
  `;
}
