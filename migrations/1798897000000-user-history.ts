import { SqlMigration } from "./sql-migration.js";

export class UserHistory1798897000000 extends SqlMigration {
  protected readonly sql = `
    -- The dated rows of users, as they were given: fields has "attributes", and "age" if the row had one, and a null
    -- in either clears a value. The row at -infinity holds what was given without a date. A user with no dated
    -- row has no row here. The users table holds everyone's latest values.
    create table user_history (
      user_key integer not null,
      since timestamptz not null,
      fields jsonb not null,
      primary key (user_key, since)
    );
  `;
}
