import { Command } from "commander";
import { rebuild } from "../engine/rebuild.js";
import { withProgress } from "./with-progress.js";
import { withStore } from "./with-store.js";

export const command = new Command("rebuild")
  .description("recompute everything that is derived from the events; queries and writes go on meanwhile")
  .addHelpText("after", "\nExample:\n  reprise rebuild")
  .action(async () => {
    await withStore((store) => withProgress("Rebuilding", (report) => rebuild(store, report)));
    console.log("Rebuilt everything from the events.");
  });
