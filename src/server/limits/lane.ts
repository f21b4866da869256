import { RepriseError } from "../../runtime/reprise-error.js";
import type { Limits } from "./limits.js";

/** Runs a few operations at once. A few more may wait their turn, for a while; the rest are refused. */
export class Lane {
  private readonly waiting = new Set<() => void>();

  constructor(
    private free: number,
    private readonly limits: Limits,
  ) {}

  get queued(): number {
    return this.waiting.size;
  }

  /** Resolves once there is a place, which the caller must then `leave`. A client that hangs up stops waiting. */
  async enter(hungUp: AbortSignal): Promise<void> {
    if (this.free > 0) {
      this.free--;
      return;
    }
    const overloaded = (): RepriseError =>
      new RepriseError("OVERLOADED", "The server is too busy. Retry shortly.");
    if (this.waiting.size >= this.limits.waiting) throw overloaded();
    await new Promise<void>((resolve, reject) => {
      const admit = (): void => {
        clearTimeout(timer);
        this.waiting.delete(admit);
        resolve();
      };
      const giveUp = (): void => {
        clearTimeout(timer);
        if (this.waiting.delete(admit)) reject(overloaded());
      };
      const timer = setTimeout(giveUp, 1000 * this.limits.waitSeconds);
      hungUp.addEventListener("abort", giveUp);
      this.waiting.add(admit);
    });
  }

  leave(): void {
    const longestWaiting = this.waiting.values().next().value;
    if (longestWaiting) longestWaiting();
    else this.free++;
  }
}
