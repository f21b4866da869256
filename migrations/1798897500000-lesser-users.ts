import { SqlMigration } from "./sql-migration.js";

export class LesserUsers1798897500000 extends SqlMigration {
  protected readonly sql = `
    -- The users who have a row of account data or scrobbles. Only their events must be read whole to see what counts.
    create table lesser_users (
      user_key integer primary key
    );
    insert into lesser_users
    select distinct user_key from events where source in (select key from sources where kind <> 'exact');
  `;
}
