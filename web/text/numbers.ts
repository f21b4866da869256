const formatter = (options: Intl.NumberFormatOptions) => {
  const format = new Intl.NumberFormat("en-US", options);
  return (value: number | null | undefined): string =>
    typeof value === "number" ? format.format(value).replace("-", "−") : "–";
};

export const whole = formatter({ maximumFractionDigits: 0 });
export const decimal = formatter({
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});
export const tenths = formatter({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const hundredths = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
export const percent = formatter({ style: "percent" });
export const finePercent = formatter({ style: "percent", maximumFractionDigits: 1 });
export const signed = formatter({ maximumSignificantDigits: 2, signDisplay: "exceptZero" });
export const signedPercent = formatter({
  style: "percent",
  maximumFractionDigits: 1,
  signDisplay: "exceptZero",
});

export function counted(count: number | null, one: string, many = `${one}s`): string {
  return `${whole(count)} ${count === 1 ? one : many}`;
}

/** A difference between two probabilities. */
export function points(difference: number): string {
  return `${tenths(100 * difference)} points`;
}

export function pValue(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${p.toPrecision(2)}`;
}

export function span({ lower, upper }: { lower: number; upper: number }, format = decimal): string {
  return `${format(lower)} to ${format(upper)}`;
}
