import { Command } from "commander";
import { printable } from "../runtime/text/printable.js";
import { shellWord } from "../runtime/text/shell-word.js";
import { pastImports, splitOption } from "../store/events/sources/past-imports.js";
import { describeCounts } from "./describe-counts.js";
import { withStore } from "./with-store.js";

function forShell(options: string[]): string {
  return options
    .map(splitOption)
    .map(([flag, value]) => (value === undefined ? flag : `${flag} ${shellWord(value)}`))
    .join(" ");
}

export const command = new Command("imports")
  .description("list past imports with their counts and the options that read them, oldest first")
  .option("--json", "print a JSON array")
  .addHelpText("after", "\nExample:\n  reprise imports")
  .action(async ({ json }: { json?: boolean }) => {
    const listed = await withStore((store) => store.read(pastImports));
    const imports = listed.map((entry) => ({ ...entry, options: forShell(entry.options) }));
    if (json) {
      console.log(JSON.stringify(imports, null, 2));
      return;
    }
    if (imports.length === 0) console.log("Nothing has been imported.");
    for (const entry of imports) {
      const [counts, ...reasons] = describeCounts(entry, entry.removed);
      const time = `${entry.importedAt.toISOString().slice(0, 19)}Z`;
      // A name that starts with a hyphen would be taken for an option.
      const file = shellWord(entry.file.replace(/^-/, "./-"));
      const typed = `${file} ${entry.options}`.trim();
      for (const line of [`${time} ${typed} (${entry.kind}): ${counts}`, ...reasons])
        console.log(printable(line));
    }
  });
