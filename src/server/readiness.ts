import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { engineOf } from "../engine/engine.js";
import { follow } from "../engine/follow.js";
import { warmUp } from "../engine/warm-up.js";
import { RepriseError } from "../store/reprise-error.js";
import type { Store } from "../store/store.js";
import { logFailure } from "./log.js";

const RETRY_MS = 1000;

/** Loads the log when a server starts, and follows the writes from then on. Questions that come sooner wait for what they need. */
export class Readiness {
  isReady = false;
  /** Settles when the first load is over, or the store has closed. */
  readonly loaded: Promise<void>;

  constructor(store: Store, log: Logger) {
    const engine = engineOf(store);
    engine.onFault = (error) => logFailure(log, error);
    this.loaded = this.load(store).then(() => {
      engine.onReload = () => void engine.inBackground(() => warmUp(store));
      void follow(engine);
    }, engine.onFault);
  }

  private async load(store: Store): Promise<void> {
    while (!this.isReady && !store.isClosing) {
      try {
        await warmUp(store);
        this.isReady = true;
      } catch (error) {
        if (!(error instanceof RepriseError) && !(store.isClosing as boolean)) throw error;
        await sleep(RETRY_MS, undefined, { ref: false });
      }
    }
  }
}
