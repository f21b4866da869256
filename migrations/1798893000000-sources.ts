import { SqlMigration } from "./sql-migration.js";

export class Sources1798893000000 extends SqlMigration {
  protected readonly sql = `
    -- The events of one file, by a hash that does not depend on their order.
    create table sources (
      key serial primary key,
      fingerprint bytea not null unique
    );
  `;
}
