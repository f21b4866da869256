import { RepriseError } from "../../runtime/reprise-error.js";

/** How many seconds of unused allowance a key can save up. */
const BURST_SECONDS = 5;

/** A token bucket for each key, on this server. */
export class RateLimiter {
  /** When each key's bucket will be full again. */
  private readonly fullAt = new Map<number, number>();

  constructor(private readonly perSecond: number) {}

  take(keyId: number, now = performance.now()): void {
    const fullAt = Math.max(this.fullAt.get(keyId) ?? now, now) + 1000 / this.perSecond;
    if (fullAt - now > 1000 * BURST_SECONDS) {
      throw new RepriseError(
        "RATE_LIMITED",
        `This key is past its limit of ${this.perSecond} requests a second. Retry shortly.`,
      );
    }
    this.fullAt.set(keyId, fullAt);
  }
}
