const STEERS_A_TERMINAL = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** One line of text from a file, with whatever a terminal would obey written as an escape. */
export function printable(text: string): string {
  return text.replace(STEERS_A_TERMINAL, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
