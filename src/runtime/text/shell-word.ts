import { printable } from "./printable.js";

/** zsh expands a word that starts with an equals sign. */
const NEEDS_NO_QUOTES = /^(?!=)[\p{L}\p{N}_@%+=:,./-]+$/u;

/** Text as one word that a POSIX shell reads back exactly. Only a control character needs `$'…'`, as in bash and zsh. */
export function shellWord(text: string): string {
  if (NEEDS_NO_QUOTES.test(text)) return text;
  if (printable(text) === text) return `'${text.replaceAll("'", "'\\''")}'`;
  return `$'${printable(text.replace(/['\\]/g, "\\$&"))}'`;
}
