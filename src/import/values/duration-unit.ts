/**
 * Few plays last over 3,600 seconds, and few last under 3,600 milliseconds, so this value tells the two units apart.
 */
const LONGEST_USUAL = 3600;
const SHARE_OF_UNUSUAL = 0.05;
/** A duration below this is a skip in either unit, so the unit does not matter. */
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

const UNITS = [
  ["milliseconds", /millis|msecs?\b|\b(?:duration|time|played|length)?ms(?:ecs?|played|listened)?\b/],
  ["seconds", /\bsec(?:ond)?s?(?:played|listened)?\b|(?<!micro|nano|\b[un])(?:secs?|seconds)\b|_s$/],
  ["minutes", /\bmins?\b|minutes/],
] as const;

/** The unit that a column of durations names, as `playedMs` and `LISTEN_SECS` do. */
export function unitInName(column: string): (typeof UNITS)[number][0] | undefined {
  const words = column.replace(/(?<=[a-z])(?=[A-Z])|_(?!s$)/g, " ").toLowerCase();
  return UNITS.find(([, spelling]) => spelling.test(words))?.[0];
}
