import { constants } from "node:os";
import { openStore, type Store, type StoreLocation } from "../store/db/store.js";

type Work<Result> = (store: Store) => Promise<Result>;

/** Runs a command's work on the open store. It waits for the database as long as it takes, and says why. */
export async function withStore<Result>(work: Work<Result>, location?: StoreLocation): Promise<Result> {
  return runAndClose(await openStore(location, { patient: true, onWait: console.error }), work);
}

/** The same for a server, whose waits have a deadline. */
export async function withServedStore<Result>(work: Work<Result>, location?: StoreLocation): Promise<Result> {
  return runAndClose(await openStore(location, { onWait: console.error }), work);
}

/**
 * On Ctrl-C or SIGTERM the store is closed first, which rolls back any write and stops a local cluster that
 * nobody else is using.
 */
async function runAndClose<Result>(store: Store, work: Work<Result>): Promise<Result> {
  const interrupt = (signal: "SIGINT" | "SIGTERM"): void => {
    void store.close().finally(() => process.exit(128 + constants.signals[signal]));
  };
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  try {
    return await work(store);
  } finally {
    await store.close();
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
}
