import type { ImportOptions } from "../options.js";
import type { Row } from "../row.js";

/** The user of a row: its own, or `--user` where it has no such column. */
export function tableUser(row: Row, { user }: ImportOptions): string {
  return user === undefined || row.has("user_id") ? row.id("user_id") : user;
}
