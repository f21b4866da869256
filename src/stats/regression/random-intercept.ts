import { CholeskyDecomposition, inverse, type Matrix } from "ml-matrix";
import { around, type Interval } from "../inference/interval.js";
import { criticalT, pValueOfT } from "../inference/student.js";
import { GroupedSums, type GroupedRows } from "./grouped-sums.js";
import { minimize } from "./minimize.js";

export interface FixedEffect {
  estimate: number;
  standardError: number;
  degreesOfFreedom: number;
  interval: Interval;
  pValue: number;
}

export interface RandomInterceptFit {
  /** One for each predictor. */
  effects: FixedEffect[];
  /** Of the groups' intercepts. Null if each group has one row: the fit is then least squares. */
  groupVariance: number | null;
  residualVariance: number;
}

/** Too few rows or groups for the predictors; a predictor that others determine; no residual variance. */
export type NoFit = "TOO_FEW" | "COLLINEAR" | "EXACT";

/** The search for ln θ ends here. A maximum at the top means that nothing varies within groups. */
const LARGEST_LOG_RATIO = 18;

/** A column counts as determined by the columns before it if they leave less than this share of its sum of squares. */
const DEPENDENT = 1e-10;

/**
 * The regression y = Xβ + u_group + ε, by restricted maximum likelihood (Patterson and Thompson, 1971).
 * With θ = var(u) / var(ε) and V = I + θZZ', β and var(ε) have closed forms, which leaves one number to
 * search for: θ minimises ln|V| + ln|X'V⁻¹X| + (n - p) ln(r'V⁻¹r).
 *
 * Degrees of freedom are those of the level at which a predictor varies: groups - the predictors that
 * are constant within groups, or rows - groups - the other predictors.
 */
export function randomIntercept(rows: GroupedRows): RandomInterceptFit | NoFit {
  const sums = new GroupedSums(rows);
  const { n, groups } = sums;
  const p = rows.columns - 1;
  const varies = Array.from({ length: p }, (_, column) => sums.variesWithin(column));
  const withinCount = varies.filter(Boolean).length;
  const [between, within] = [groups - (p - withinCount), n - groups - withinCount];
  if (between < 1 || (n > groups && within < 1)) return "TOO_FEW";

  const products = sums.weightedProducts(0);
  const dependent = pivots(products).findIndex((pivot, j) => !(pivot > DEPENDENT * products.get(j, j)));
  if (dependent >= 0) return dependent < p ? "COLLINEAR" : "EXACT";

  // The pivots of [X y]'V⁻¹[X y] multiply to |X'V⁻¹X|, but for the last, which is r'V⁻¹r.
  const deviance = (theta: number): number =>
    pivots(sums.weightedProducts(theta)).reduce(
      (sum, pivot, j) => sum + (j < p ? 1 : n - p) * Math.log(Math.max(pivot, Number.MIN_VALUE)),
      sums.logDeterminant(theta),
    );
  let theta = 0;
  if (n > groups) {
    const logRatio = minimize((x) => deviance(Math.exp(x)), -LARGEST_LOG_RATIO, LARGEST_LOG_RATIO);
    if (logRatio > LARGEST_LOG_RATIO - 1) return "EXACT";
    if (deviance(Math.exp(logRatio)) < deviance(0)) theta = Math.exp(logRatio);
  }

  const weighted = sums.weightedProducts(theta);
  const residualVariance = pivots(weighted)[p] / (n - p);
  const unscaled = inverse(weighted.subMatrix(0, p - 1, 0, p - 1));
  const estimates = unscaled.mmul(weighted.subMatrix(0, p - 1, p, p)).to1DArray();
  const effects = estimates.map((estimate, j): FixedEffect => {
    const standardError = Math.sqrt(residualVariance * unscaled.get(j, j));
    const degreesOfFreedom = varies[j] ? within : between;
    return {
      estimate,
      standardError,
      degreesOfFreedom,
      interval: around(estimate, criticalT(degreesOfFreedom) * standardError),
      pValue: pValueOfT(estimate / standardError, degreesOfFreedom),
    };
  });
  return { effects, groupVariance: n > groups ? theta * residualVariance : null, residualVariance };
}

function pivots(products: Matrix): number[] {
  return new CholeskyDecomposition(products).lowerTriangularMatrix.diag().map((root) => root * root);
}
