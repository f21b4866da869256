import type { ImportOptions } from "../options.js";
import type { Row } from "../row.js";
import { OneAccount } from "./one-account.js";

const ownUser = (row: Row): string => row.idText("user_id") ?? "";

/** A function that gives each row's user, still to be validated: its own, or `--user` where the table has no such column. */
export function tableUser({ user }: ImportOptions, sample: Row[]): (row: Row) => string {
  if (user === undefined || sample.some((row) => row.has("user_id"))) return ownUser;
  const account = new OneAccount();
  return (row) => {
    account.check(row);
    return row.has("user_id") ? ownUser(row) : user;
  };
}
