/**
 * Most texts have no long number, which this finds out quickly. 2^53, past which a double skips whole numbers, has 16
 * digits.
 */
const MAY_HAVE_LONG_INTEGER = /(?:^|[:[,])\s*-?\d{16}/;
/** Matching a whole string at once would overflow the stack on one with millions of escapes. */
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.e+-]*/gi;
const LONG_INTEGER = /^-?\d{16,}$/;

/** Whether a text is a whole number that `parseExactly` keeps as text. */
export function isLongInteger(text: string): boolean {
  return LONG_INTEGER.test(text);
}

/** `JSON.parse`, but long whole numbers are kept as text: a double would round a 64-bit id into its neighbour's. */
export function parseExactly(text: string): unknown {
  // Parsed as written first, so that an error gives the right place and only valid JSON is rewritten.
  const rounded: unknown = JSON.parse(text);
  if (!MAY_HAVE_LONG_INTEGER.test(text)) return rounded;
  let inString = false;
  const quoted = text.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') inString = !inString;
    return !inString && isLongInteger(token) ? `"${token}"` : token;
  });
  return JSON.parse(quoted);
}
