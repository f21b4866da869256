import type { ImportOptions } from "../options.js";
import { Refusal } from "../refusal.js";
import { bareName } from "../rows/layout.js";
import type { Row } from "../rows/row.js";
import type { Format } from "./format.js";

const DEFAULT_USER = "me";

/** What a column of users is usually called, in lower case and with only letters and digits. */
export const USER_COLUMN =
  /^(?:user|listener|customer|member|account|subscriber|profile|visitor|person|respondent|participant)(?:id|key|uuid|name)?$|^(?:uid|msno|distinctid|anonymousid)$/;
/** These columns also tell people apart, but a table of users or tracks may have them as mere attributes. */
const ACCOUNT_COLUMN =
  /^(?:owner(?:id|name)?|appleid(?:number)?|musicbrainzid|lastfmuser|spotifyuser|login|email)$/;

function namesPeople(column: string): boolean {
  const key = bareName(column);
  return USER_COLUMN.test(key) || ACCOUNT_COLUMN.test(key);
}

/** Refuses a file in which several people's rows would become one user's. It keeps no name beyond the import. */
export class OneAccount {
  private readonly names = new Map<string, string>();
  /** A file's rows share the list of their other columns, so it is searched only when that changes. */
  private others: readonly string[] = [];
  private columns: string[] = [];

  check(row: Row): void {
    if (row.has("user_id")) return;
    if (row.others() !== this.others)
      [this.others, this.columns] = [row.others(), row.others().filter(namesPeople)];
    for (const column of this.columns) {
      const name = row.value(column)?.toLowerCase();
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

const ownUser = (row: Row): string => row.idText("user_id") ?? "";

/** A function that gives each row's user, not yet validated: its own, or `--user` if the table has no such column. */
export function tableUser({ user }: ImportOptions, sample: Row[]): (row: Row) => string {
  if (user === undefined || sample.some((row) => row.has("user_id"))) return ownUser;
  const account = new OneAccount();
  return (row) => {
    account.check(row);
    return row.has("user_id") ? ownUser(row) : user;
  };
}

/** An export is one person's, unless several were joined and given a `user_id` column. */
export function ownerOf(row: Row, { user = DEFAULT_USER }: ImportOptions): string {
  return row.has("user_id") ? row.id("user_id") : user;
}

/** The user whom a whole file belongs to, if it is one person's. */
export function ownerOfFile(format: Format, sample: Row[], { user }: ImportOptions): string | null {
  const isPersonal = format.optional?.includes("user_id");
  return user ?? (isPersonal && !sample.some((row) => row.has("user_id")) ? DEFAULT_USER : null);
}
