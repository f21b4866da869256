/** Equal for names that differ only in case, spaces, hyphens and underscores. */
export function spellingKey(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, "");
}
