// Installs whatever a clone lacks and builds it. Its argument is what for: demo, test or bench; left out, serving.
import { execSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";

function run(command) {
  console.error(`> ${command}`);
  execSync(command, { stdio: ["inherit", 2, 2] });
}

const installed = "node_modules/.package-lock.json";
if (!existsSync(installed) || statSync(installed).mtimeMs < statSync("package-lock.json").mtimeMs) {
  run("npm ci --include=dev --ignore-scripts --no-audit --no-fund");
}
run("npm run --silent build");

const { install } = await import("../dist/scripts/install.js");
const { prerequisitesOf } = await import("../dist/scripts/prerequisites.js");
try {
  for (const prerequisite of prerequisitesOf(process.argv[2], process.env)) await install(prerequisite);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
