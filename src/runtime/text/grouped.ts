/** A count with commas between its thousands. */
export function grouped(count: number): string {
  return count.toLocaleString("en-US");
}
