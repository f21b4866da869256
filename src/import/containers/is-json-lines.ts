const INDENTED_KEY = /^[ \t]+"/m;

function isObject(line: string): boolean {
  try {
    JSON.parse(line.replace(/,$/, ""));
    return line.startsWith("{");
  } catch {
    return false;
  }
}

/** Whether JSON that begins with `head` has a record on each line. The first line may be the one that is cut off. */
export function isJsonLines(head: string): boolean {
  if (INDENTED_KEY.test(head)) return false;
  const [first, ...next] = head.trim().split(/\s*\n\s*/, 3);
  if (isObject(first)) return true;
  return first.startsWith("{") && !first.endsWith("[") && next.length > 0 && next.every(isObject);
}
