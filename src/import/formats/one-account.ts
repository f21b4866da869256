import { Refusal } from "../refusal.js";
import type { Row } from "../row.js";

/** Columns that say whose row it is, as `Row.others` spells them: with and without the marks between words. */
const ACCOUNT_COLUMNS = [
  ...[
    "user",
    "account",
    "listener",
    "person",
    "member",
    "profile",
    "owner",
    "customer",
    "subscriber",
  ].flatMap((who) => [who, `${who}_name`, `${who}_id`, `${who}.name`, `${who}.id`]),
  ...[
    "apple_id_number",
    "apple_id",
    "musicbrainz_id",
    "lastfm_user",
    "spotify_user",
    "uid",
    "login",
    "email",
  ],
].flatMap((name) => [name, name.replaceAll("_", "")]);

const IS_ACCOUNT_COLUMN = new Set(ACCOUNT_COLUMNS);

/** Refuses a service's export in which several people's rows would become one user's. It keeps no name beyond the import. */
export class OneAccount {
  private readonly names = new Map<string, string>();

  check(row: Row): void {
    if (row.has("user_id")) return;
    for (const column of row.others()) {
      const name = IS_ACCOUNT_COLUMN.has(column) ? row.value(column)?.toLowerCase() : undefined;
      if (name === undefined) continue;
      const earlier = this.names.get(column);
      if (earlier === undefined) this.names.set(column, name);
      else if (earlier !== name)
        throw new Refusal(
          `its column ${column} names more than one account; pass --map ${column}=user_id to store each as a user, ` +
            `or --map ${column}= if they are all one person's`,
        );
    }
  }
}
