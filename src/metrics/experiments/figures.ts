/** A number as a sentence gives it, to two significant digits. */
export function figure(value: number): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: 2 });
}

export function percent(share: number): string {
  return `${figure(100 * share)}%`;
}
