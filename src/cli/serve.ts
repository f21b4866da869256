import { Command } from "commander";
import { type ServerOptions, startServer } from "../server/start-server.js";
import type { Store } from "../store/db/store.js";
import { wholeNumber } from "./option-parsers.js";
import { withServedStore } from "./with-store.js";

/** The time allowed for the store to close, after the time that requests have to finish. */
const CLOSING_SECONDS = 2;

/** A command that takes the server's options. */
export function serverCommand(name: string): Command {
  return new Command(name)
    .option("--port <number>", "the port to listen on; 0 takes a free one", wholeNumber(0, 65_535), 4000)
    .option(
      "--host <address>",
      "the address to listen on; beyond this machine, it needs a key to exist",
      "127.0.0.1",
    )
    .option("--origin <urls...>", "the origins whose pages may call the API (default: none)")
    .option("--no-cache", "compute every answer anew");
}

/** Serves until Ctrl-C or SIGTERM, then lets the requests under way finish, up to a deadline. */
export async function serveUntilStopped(store: Store, options: ServerOptions): Promise<void> {
  const server = await startServer(store, options);
  const stopped = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.removeAllListeners(signal).once(signal, resolve);
  });
  console.log(
    `Serving ${options.simulated ? "simulated data " : ""}at ${server.url} (the API is at /graphql)`,
  );
  void server.readiness.loaded.then(() => {
    if (server.readiness.isReady) console.log(`Ready, ${process.uptime().toFixed(1)} s after the start`);
  });
  await stopped;
  // A model that is being fitted, or a database that does not answer, would keep the process alive.
  setTimeout(() => process.exit(1), 1000 * (server.limits.shutdownSeconds + CLOSING_SECONDS)).unref();
  await server.close();
}

export const command = serverCommand("serve")
  .description("serve the GraphQL API and the dashboard")
  .addHelpText("after", "\nExample:\n  reprise serve --port 4000")
  .action((options: ServerOptions) => withServedStore((store) => serveUntilStopped(store, options)));
