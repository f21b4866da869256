import { Command, InvalidArgumentError } from "commander";
import { distribute, type Node } from "../store/db/migrating/distribute.js";
import { repeatable, wholeNumber } from "./option-parsers.js";
import { withStore } from "./with-store.js";

interface DistributeOptions {
  coordinator?: Node;
  worker?: Node[];
  shards: number;
}

function parseNode(text: string): Node {
  const url = URL.parse(`postgresql://${text}`);
  if (url?.host !== text) throw new InvalidArgumentError("Expected HOST or HOST:PORT.");
  return { host: url.hostname, port: Number(url.port || 5432) };
}

export const command = new Command("distribute")
  .description(
    "spread the large tables by user over the Citus cluster that DATABASE_URL names; requests wait meanwhile",
  )
  .option(
    "--coordinator <host:port>",
    "where the workers reach the coordinator, if Citus does not know yet",
    parseNode,
  )
  .option("--worker <host:port>", "add a worker; may be repeated", repeatable(parseNode))
  .option("--shards <number>", "the shards of each table", wholeNumber(1, 1024), 32)
  .addHelpText(
    "after",
    "\nExample:\n  reprise distribute --coordinator db0:5432 --worker db1:5432 --worker db2:5432",
  )
  .action(async ({ coordinator, worker: workers = [], shards }: DistributeOptions) => {
    const moved = await withStore((store) => distribute(store, { coordinator, workers, shards }));
    console.log(
      moved.length > 0 ? `Distributed ${moved.join(", ")}.` : "Every large table is distributed already.",
    );
  });
