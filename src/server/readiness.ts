import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { engineOf } from "../engine/engine.js";
import { follow } from "../engine/follow.js";
import { warmUp } from "../engine/warm-up.js";
import type { Store } from "../store/db/store.js";
import { logFailure } from "./log.js";

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;

/** Loads the log when a server starts, and follows the writes from then on. Questions that come sooner wait for what they need. */
export class Readiness {
  isReady = false;
  /** Settles when the first load is over, or the store has closed. */
  readonly loaded: Promise<void>;

  private loading: Promise<void> | undefined;
  private loadsAskedFor = 0;

  constructor(
    private readonly store: Store,
    log: Logger,
  ) {
    const engine = engineOf(store);
    engine.onFault = (error) => logFailure(log, error);
    engine.onReload = () => void this.load();
    this.loaded = this.load();
    void this.loaded.then(() => follow(engine));
  }

  /** Runs one load at a time, retrying until it succeeds. A load that is asked for meanwhile runs afterwards. */
  private load(): Promise<void> {
    const { store } = this;
    const tryUntilDone = async (): Promise<void> => {
      const askedFor = this.loadsAskedFor;
      let wait = FIRST_RETRY_MS;
      while (!store.isClosing && !(await engineOf(store).inBackground(() => warmUp(store)))) {
        await sleep(wait, undefined, { ref: false });
        wait = Math.min(2 * wait, LONGEST_RETRY_MS);
      }
      this.isReady = !store.isClosing;
      this.loading = undefined;
      if (this.loadsAskedFor > askedFor && !store.isClosing) void this.load();
    };
    this.loadsAskedFor++;
    return (this.loading ??= tryUntilDone());
  }
}
