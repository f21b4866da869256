import { SqlMigration } from "./sql-migration.js";

export class TrackVersion1798899000000 extends SqlMigration {
  protected readonly sql = `
    -- The version at which a track's description last changed, so that what is kept of tracks outlasts changes to users.
    alter table store add column track_version bigint not null default 0;
    update store set track_version = catalog_version;
  `;
}
