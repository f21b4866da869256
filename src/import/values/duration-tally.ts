/** As seconds, an hour. As milliseconds, a skip within four seconds, which few of a real log's plays are. */
const LONGEST_USUAL = 3600;
const SHARE_OF_UNUSUAL = 0.05;
/** Below it, a play is a skip in either unit. */
const SECONDS_OF_A_LISTEN = 30;
const ENOUGH_TO_TELL = 100;

/** Tells from a file's durations whether they are seconds, and not the milliseconds that they should be. */
export class DurationTally {
  private positive = 0;
  private unusual = 0;
  longest = 0;

  add(duration: number): void {
    if (!(duration > 0)) return;
    this.positive++;
    if (duration > LONGEST_USUAL) this.unusual++;
    this.longest = Math.max(this.longest, duration);
  }

  get looksLikeSeconds(): boolean {
    return this.longest >= SECONDS_OF_A_LISTEN && this.unusual <= SHARE_OF_UNUSUAL * this.positive;
  }

  /** Whether there is no need to see more. */
  get isMilliseconds(): boolean {
    return this.unusual >= ENOUGH_TO_TELL && !this.looksLikeSeconds;
  }
}
