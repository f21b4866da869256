import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { DEFAULT_DATA_FOLDER } from "./data-folder.js";

export const OLDEST_MAJOR = 15;
const PREFERRED_MAJOR = 17;

export const CONDA_PREFIX = join(DEFAULT_DATA_FOLDER, "programs");

/** For a machine whose package managers have no PostgreSQL that will do. */
export const OTHER_SOURCES =
  "Install it from the PostgreSQL project's own packages (https://www.postgresql.org/download/)";

export function pathFolders(): string[] {
  return (process.env.PATH ?? "").split(delimiter);
}

export function isOnPath(program: string): boolean {
  return pathFolders().some((folder) => existsSync(join(folder, program)));
}

/** Commands that must all succeed, each run as root. */
export function asRoot(...commands: string[]): string {
  return commands.map((command) => (isRoot() ? command : `sudo ${command}`)).join(" && ");
}

/**
 * The shell command that installs PostgreSQL, of the given major version or of any supported one, with a package
 * manager of this machine. There is none if all that they offer is another version, which would not help.
 */
export function installCommand(major?: number): string | undefined {
  const conda = ["micromamba", "mamba", "conda"].find(isOnPath);
  if (conda)
    return `${conda} create -y -p "${CONDA_PREFIX}" --override-channels -c conda-forge postgresql=${major ?? PREFERRED_MAJOR}`;
  // Homebrew refuses to run as root.
  if (isOnPath("brew") && !isRoot()) return `brew install postgresql@${major ?? PREFERRED_MAJOR}`;
  if (isOnPath("apt-get")) return aptCommand(major);
  if (isOnPath("dnf")) return dnfCommand(major);
  return undefined;
}

export function isSuitable(found: number, wanted?: number): boolean {
  return wanted === undefined ? found >= OLDEST_MAJOR : found === wanted;
}

function aptCommand(major?: number): string | undefined {
  if (!mayOffer(major, "apt-cache", ["pkgnames", "postgresql-"], /^postgresql-(\d+)$/gm)) return undefined;
  // A new machine has no lists of packages yet, so the command itself must refuse an old version.
  const install =
    major === undefined ? `satisfy -y "postgresql (>= ${OLDEST_MAJOR})"` : `install -y postgresql-${major}`;
  return asRoot("apt-get update", `apt-get ${install}`);
}

function dnfCommand(major?: number): string | undefined {
  const query = ["--cacheonly", "--quiet", "repoquery", "--queryformat", "%{version}\n", "postgresql-server"];
  if (!mayOffer(major, "dnf", query, /^(\d+)\./gm)) return undefined;
  const wanted =
    major === undefined ? `postgresql-server >= ${OLDEST_MAJOR}` : `postgresql-server-${major}.*`;
  return asRoot(`dnf install -y "${wanted}"`);
}

/** False only if the program lists versions of PostgreSQL, which `pattern` finds, and none of them is suitable. */
function mayOffer(wanted: number | undefined, program: string, args: string[], pattern: RegExp): boolean {
  const { error, stdout } = spawnSync(program, args, { env: process.env, encoding: "utf8", timeout: 10_000 });
  const offered = error ? [] : Array.from(stdout.matchAll(pattern), ([, major]) => Number(major));
  return offered.length === 0 || offered.some((found) => isSuitable(found, wanted));
}

function isRoot(): boolean {
  return process.getuid?.() === 0;
}
