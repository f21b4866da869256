import {
  asRoot,
  installCommand,
  isOnPath,
  OLDEST_MAJOR,
  OTHER_SOURCES,
} from "../src/store/local/install-command.js";
import { findPrograms } from "../src/store/local/programs.js";
import { findChromium } from "./chromium.js";

/** A program that npm cannot install. */
export interface Prerequisite {
  name: string;
  isInstalled: () => boolean;
  /** Undefined if no package manager of this machine has it. */
  command: () => string | undefined;
  /** What to do if there is no command, or it does not help. */
  advice: string;
}

const POSTGRESQL: Prerequisite = {
  name: `PostgreSQL ${OLDEST_MAJOR} or later`,
  isInstalled: () => findPrograms() !== undefined,
  command: () => installCommand(),
  advice: OTHER_SOURCES,
};

const CHROMIUM: Prerequisite = {
  name: "Chromium",
  isInstalled: () => findChromium() !== undefined,
  command() {
    if (isOnPath("apt-get")) return asRoot("apt-get update", "apt-get install -y chromium");
    if (isOnPath("dnf")) return asRoot("dnf install -y chromium");
    return process.platform === "darwin" && isOnPath("brew")
      ? "brew install --cask google-chrome"
      : undefined;
  },
  advice: "Install it, or set CHROMIUM_PATH",
};

/** The demo and the benchmark always keep a local store, whatever DATABASE_URL is, and the tests ignore it too. */
export function prerequisitesOf(purpose: string | undefined, env: NodeJS.ProcessEnv): Prerequisite[] {
  if (purpose === "demo") return [POSTGRESQL];
  if (purpose === "bench") return [POSTGRESQL, CHROMIUM];
  if (purpose === "test") return env.TEST_DATABASE_URL ? [CHROMIUM] : [POSTGRESQL, CHROMIUM];
  return env.DATABASE_URL ? [] : [POSTGRESQL];
}
