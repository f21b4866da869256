import { spawnSync } from "node:child_process";
import { createInterface } from "node:readline/promises";
import type { Prerequisite } from "./prerequisites.js";

export interface Terminal {
  input: NodeJS.ReadableStream & { isTTY?: boolean };
  output: NodeJS.WritableStream & { isTTY?: boolean };
}

/** Installs a program if it is missing, or throws what to do. `sudo` runs only after a yes on a terminal. */
export async function install(
  { name, isInstalled, command: findCommand, advice }: Prerequisite,
  terminal: Terminal = { input: process.stdin, output: process.stderr },
): Promise<void> {
  if (isInstalled()) return;
  const command = findCommand();
  if (!command)
    throw new Error(`${name} is missing, and no package manager here has it. ${advice}, and retry.`);
  if (command.startsWith("sudo ") && !(await agrees(terminal, `${name} is missing. Run \`${command}\`?`)))
    throw new Error(`${name} is missing. Install it with this command, and retry:\n  ${command}`);
  terminal.output.write(`> ${command}\n`);
  spawnSync(command, { shell: true, env: process.env, stdio: ["inherit", 2, 2] });
  if (!isInstalled()) throw new Error(`${name} is still missing after \`${command}\`. ${advice}, and retry.`);
}

async function agrees(terminal: Terminal, question: string): Promise<boolean> {
  if (!terminal.input.isTTY || !terminal.output.isTTY) return false;
  const lines = createInterface(terminal);
  // Ctrl-C and Ctrl-D close the prompt with no answer.
  const closed = new Promise<string>((resolve) => lines.once("close", () => resolve("")));
  const answer = await Promise.race([lines.question(`${question} [y/N] `).catch(() => ""), closed]);
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}
