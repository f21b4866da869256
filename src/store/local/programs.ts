import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { RepriseError } from "../../runtime/reprise-error.js";
import { clusterAccount } from "./account.js";
import {
  CONDA_PREFIX,
  installCommand,
  isSuitable,
  OLDEST_MAJOR,
  OTHER_SOURCES,
  pathFolders,
} from "./install-command.js";

const HOMEBREW_PREFIXES = ["/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"];

/** Folders whose children are installations: Debian's, Red Hat's, Homebrew's and Postgres.app's. */
function usualPlaces(): string[] {
  const prefixes = [process.env.HOMEBREW_PREFIX, ...HOMEBREW_PREFIXES, join(homedir(), ".linuxbrew")];
  const homebrew = prefixes.flatMap((prefix) => (prefix ? join(prefix, "opt") : []));
  return ["/usr/lib/postgresql", "/usr", ...homebrew, "/Applications/Postgres.app/Contents/Versions"];
}

/** The folder of installed PostgreSQL server programs, of the given major version or of any supported one. */
export function findPrograms(major?: number): string | undefined {
  const installations = usualPlaces()
    .filter((place) => existsSync(place))
    .flatMap((place) =>
      readdirSync(place)
        .sort()
        .reverse()
        .map((name) => join(place, name, "bin")),
    );
  return [...pathFolders(), join(CONDA_PREFIX, "bin"), ...installations]
    .map((folder) => join(folder, "postgres"))
    .filter((server) => existsSync(server))
    .map((server) => dirname(realpathSync(server)))
    .find((folder) => isSuitable(majorOf(folder), major));
}

export function requirePrograms(major?: number): string {
  const folder = findPrograms(major);
  if (folder) return folder;
  const need = major === undefined ? `${OLDEST_MAJOR} or later` : `${major}, which made this store,`;
  const command = installCommand(major);
  const advice = command ? `Install it with \`${command}\`` : OTHER_SOURCES;
  throw new RepriseError(
    "STORE_UNAVAILABLE",
    `PostgreSQL ${need} is not installed. ${advice}, or set DATABASE_URL to a running server.`,
  );
}

/** NaN for programs that the cluster's account cannot run. */
function majorOf(folder: string): number {
  const { output } = spawnSync(join(folder, "postgres"), ["--version"], { ...clusterAccount(), cwd: "/" });
  return Number(/\) (\d+)/.exec(String(output))?.[1]);
}
