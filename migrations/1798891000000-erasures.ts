import { SqlMigration } from "./sql-migration.js";

export class Erasures1798891000000 extends SqlMigration {
  protected readonly sql = `
    -- Who was erased and when, by a keyed hash of the id.
    create table erasures (
      id_hash bytea primary key,
      erased_at timestamptz not null
    );
  `;
}
