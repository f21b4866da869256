import { chmodSync, existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PassThrough } from "node:stream";
import { afterEach, describe, expect, jest, test } from "@jest/globals";
import semver from "semver";
import { install } from "../scripts/install.js";
import { prerequisitesOf } from "../scripts/prerequisites.js";
import { installCommand } from "../src/store/local/install-command.js";
import { findPrograms } from "../src/store/local/programs.js";
import { useFolders } from "./support/command.js";

const newFolder = useFolders();
afterEach(() => jest.restoreAllMocks());

/** Makes a folder of shell scripts the whole PATH, and Homebrew's prefix. */
function machineWith(scripts) {
  const folder = newFolder();
  chmodSync(folder, 0o755);
  for (const [name, script] of Object.entries(scripts)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  jest.replaceProperty(process, "env", { PATH: folder, HOMEBREW_PREFIX: folder });
  return folder;
}

test.each([
  [undefined, {}, true],
  [undefined, { DATABASE_URL: "x" }, false],
  ["demo", { DATABASE_URL: "x" }, true],
  ["test", { DATABASE_URL: "x" }, true],
  ["test", { TEST_DATABASE_URL: "x" }, false],
])("set-up for %s with %j needs a local PostgreSQL: %s", (purpose, env, needed) => {
  expect(prerequisitesOf(purpose, env).some(({ name }) => name.startsWith("PostgreSQL"))).toBe(needed);
});

test.each([
  [{ "apt-get": "", "apt-cache": "echo postgresql-14; echo postgresql-common" }, undefined],
  [
    { "apt-get": "", "apt-cache": "echo postgresql-16" },
    'sudo apt-get update && sudo apt-get satisfy -y "postgresql (>= 15)"',
  ],
  [{ dnf: "echo 13.20" }, undefined],
  [{ dnf: "exit 1" }, 'sudo dnf install -y "postgresql-server >= 15"'],
  [{ brew: "", "apt-get": "" }, "brew install postgresql@17"],
])("with the package managers %j, the command is %s", (scripts, command) => {
  machineWith(scripts);
  jest.spyOn(process, "getuid").mockReturnValue(1000);
  expect(installCommand()).toBe(command);
});

test("Homebrew's PostgreSQL is found though it is not on PATH", () => {
  const prefix = machineWith({ "opt/postgresql@99/bin/postgres": "echo 'postgres (PostgreSQL) 99.1'" });
  expect(findPrograms(99)).toBe(realpathSync(join(prefix, "opt/postgresql@99/bin")));
});

describe("installing a missing program", () => {
  /** What comes of a command, given the answer typed on a terminal or null for no terminal. */
  async function attempt(command, answer) {
    const folder = machineWith({ sudo: '"$@"', fetch: ': > "$0.done"', idle: "" });
    const isInstalled = () => existsSync(join(folder, "fetch.done"));
    const [input, output] = [0, 1].map(() => Object.assign(new PassThrough(), { isTTY: answer !== null }));
    input.write(`${answer ?? "y"}\n`);
    const prerequisite = { name: "X", isInstalled, command: () => command, advice: "Build it" };
    const error = await install(prerequisite, { input, output }).catch(({ message }) => message);
    return { installed: isInstalled(), error };
  }
  const printed = { installed: false, error: expect.stringMatching(/retry:\n {2}sudo fetch$/) };

  test.each([
    ["sudo fetch", "y", { installed: true }],
    ["sudo fetch", "", printed],
    ["sudo fetch", null, printed],
    ["fetch", null, { installed: true }],
    ["idle", null, { installed: false, error: "X is still missing after `idle`. Build it, and retry." }],
  ])("`%s` with the answer %j", async (command, answer, outcome) => {
    expect(await attempt(command, answer)).toEqual(outcome);
  });
});

describe("the versions of Node that the package admits", () => {
  const { engines } = JSON.parse(readFileSync("package.json", "utf8"));

  // light-my-request, which Fastify brings, is held at 6.6 for this: later ones have a dependency that needs Node 22.
  test("are admitted by every runtime dependency", () => {
    const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
    const stricter = Object.entries<any>(packages).filter(
      ([, { dev, engines: own }]) => !dev && own?.node && !semver.subset(engines.node, own.node),
    );
    expect(stricter.map(([path]) => path)).toEqual([]);
  });

  test("include the Dockerfile's", () => {
    const majors = [...readFileSync("Dockerfile", "utf8").matchAll(/^FROM node:(\d+)/gm)];
    expect(majors.map(([, major]) => semver.intersects(engines.node, major))).toEqual([true, true]);
  });
});
