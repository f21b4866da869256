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
