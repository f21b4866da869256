import { join } from "node:path";
import { Command } from "commander";
import { grouped } from "../runtime/text/grouped.js";
import { exportStore } from "../export/export-store.js";
import { withStore } from "./with-store.js";

export const command = new Command("export")
  .description("write the whole store as files that `reprise import` reads back")
  .argument("<folder>", "a new or empty folder")
  .addHelpText(
    "after",
    "\nExample:\n  reprise export backup && REPRISE_DATA_DIR=new-store reprise import backup",
  )
  .action(async (folder: string) => {
    const files = await withStore((store) => exportStore(store, folder));
    if (files.length === 0) console.log("The store is empty.");
    for (const { name, rows } of files) console.log(`${join(folder, name)}: ${grouped(rows)} written`);
  });
