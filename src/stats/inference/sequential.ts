/**
 * The asymptotic confidence sequence of Waudby-Smith and others (2021), which holds however often one looks.
 * It is tuned to be tightest at 5,000 observations.
 */
const ALPHA = 0.05;
const RHO_SQUARED = (-2 * Math.log(ALPHA) + Math.log(1 - 2 * Math.log(ALPHA))) / 5000;

/** The interval's half-width after n observations, in standard errors. */
export function sequentialWidth(n: number, alpha = ALPHA): number {
  const q = n * RHO_SQUARED + 1;
  return Math.sqrt((2 * q * Math.log(Math.sqrt(q) / alpha)) / (n * RHO_SQUARED));
}

/**
 * The least α at which that interval leaves out 0, for an estimate z standard errors from it.
 * Several independent estimates, whose squared z add up to z², share the n observations, and their p multiply.
 */
export function sequentialPValue(z: number, n: number, estimates = 1): number {
  const q = (n / estimates) * RHO_SQUARED + 1;
  return Math.min(1, Math.exp((estimates * Math.log(q) - (z * z * (q - 1)) / q) / 2));
}
