import { execFileSync } from "node:child_process";
import { chownSync, constants, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { RepriseError } from "../../runtime/reprise-error.js";
import { clusterAccount } from "./account.js";

/** What Reprise itself keeps in its data folder. */
const OWN_ENTRY = /^(postgres|demo|programs)\b/;

/**
 * Makes a copied cluster fit to start. A plain copy belongs to whoever made it, may have lost its modes, and
 * may carry the lock files of the original's server. PostgreSQL refuses each of these.
 */
export function adoptCopy(data: string): void {
  takeOwnership(data);
  const { mode } = statSync(data);
  if ((mode & 0o777) !== 0o700) execFileSync("chmod", ["-R", "u+rwX,go=", data]);
  if (!existsSync(join(data, "PG_VERSION"))) {
    throw new RepriseError(
      "STORE_UNAVAILABLE",
      `${data} is not a whole store: it has no PG_VERSION. Copy the backup again, with all that is in it.`,
    );
  }
  if (!holdsLocksOfOriginal(data)) return;
  for (const name of readdirSync(data)) {
    if (name === "postmaster.pid" || name.startsWith(".s.PGSQL.")) rmSync(join(data, name), { force: true });
  }
}

/** Only root's files are taken: another user's may be a store that they still use. */
function takeOwnership(data: string): void {
  const account = clusterAccount();
  const wanted = account?.uid ?? process.getuid?.();
  const { uid } = statSync(data);
  if (wanted === undefined || uid === wanted) return;
  const folder = dirname(data);
  if (!account || uid !== 0) {
    throw new RepriseError(
      "STORE_UNAVAILABLE",
      `The store in ${folder} belongs to the user ${uid}, and PostgreSQL would run as ${wanted}. ` +
        `Run Reprise as its owner or, if this is a copy, run as root: chown -R ${wanted} "${folder}"`,
    );
  }
  if (readdirSync(folder).every((name) => OWN_ENTRY.test(name))) chownSync(folder, account.uid, account.gid);
  const { uid: owner, mode } = statSync(folder);
  if (owner !== account.uid && (mode & constants.S_IXOTH) === 0) {
    throw new RepriseError(
      "STORE_UNAVAILABLE",
      `PostgreSQL may not enter ${folder}, which holds other files too. If it is only a copy of a store, run: chown ${wanted} "${folder}"`,
    );
  }
  execFileSync("chown", ["-RhP", `${account.uid}:${account.gid}`, data]);
}

/**
 * Whether the pid file names a server that has another folder locked. PostgreSQL clears the file of a server
 * that has ended. If the original's server still runs, it would take the copy to be in use, and refuse to start.
 */
function holdsLocksOfOriginal(data: string): boolean {
  const [pid, original] = linesOfPidFile(data);
  if (!original || linesOfPidFile(original)[0] !== pid) return false;
  const [here, there] = [statSync(data), statSync(original)];
  return here.ino !== there.ino || here.dev !== there.dev;
}

function linesOfPidFile(data: string): string[] {
  try {
    return readFileSync(join(data, "postmaster.pid"), "utf8").split("\n");
  } catch {
    return [];
  }
}
