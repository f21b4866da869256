import { Moments, type Estimate } from "./moments.js";

/** A group's members, of whom some have an answer y and some a prediction x that was not learnt from their answer. */
export class PartlyAnswered {
  readonly paired = new Moments();
  readonly answerOnly = new Moments();
  /** The prediction stands as both y and x. */
  readonly predictionOnly = new Moments();

  /** NaN stands for what a member lacks. */
  add(y: number, x: number): void {
    if (Number.isNaN(y)) {
      if (!Number.isNaN(x)) this.predictionOnly.add(x, x);
    } else if (Number.isNaN(x)) this.answerOnly.add(y);
    else this.paired.add(y, x);
  }
}

/** With fewer pairs than this in all groups together, tuning on them would make intervals too narrow. */
export const FEWEST_PAIRS = 25;

/**
 * Power-tuned prediction-powered means (PPI++: Angelopoulos, Duchi and Zrnic, 2023). Each is the mean, over the n who
 * answered, of y - λ (x - mean x), where mean x is over all in the group who have a prediction. An answer with no
 * prediction enters as it is. The paper sets the labelled against the unlabelled alone, which is the same estimator
 * with λ multiplied by the share that is unlabelled.
 *
 * Where predictions cannot help, the means are those of the answers, and have no `weightError`.
 */
export function predictionPowered(groups: PartlyAnswered[]): Estimate[] {
  const { weight, error } = tune(groups.map(({ paired }) => paired));
  const helps = weight > 0 && groups.some(({ predictionOnly }) => predictionOnly.n > 0);
  return groups.map((group) =>
    helps ? poweredMean(group, weight, error) : together(group.paired, group.answerOnly).mean(),
  );
}

/**
 * The λ of least variance is the slope of y on x within groups, here kept from 0 to 1. All groups share it, so that
 * its error mostly cancels in a difference, even where those who answer have unusual predictions.
 */
function tune(pairs: Moments[]): { weight: number; error: number } {
  const groups = pairs.filter(({ n }) => n > 1);
  const total = (term: (group: Moments) => number): number =>
    groups.reduce((sum, group) => sum + term(group), 0);
  const xx = total((group) => (group.n - 1) * group.varianceX);
  // Means of one and the same prediction can still differ by rounding error.
  const varies = xx > 1e-20 * total((group) => group.n * group.meanX ** 2);
  if (total(({ n }) => n) < FEWEST_PAIRS || !varies) return { weight: 0, error: 0 };
  const slope = total((group) => (group.n - 1) * group.covariance) / xx;
  const residual = total((group) => squares(group.adjustedMean(slope, 0))) / (total(({ n }) => n - 1) - 1);
  // Nothing that lies from 0 to 1 has a standard deviation above a half.
  return { weight: Math.min(1, Math.max(0, slope)), error: Math.min(0.5, Math.sqrt(residual / xx)) };
}

/**
 * The variance sums the square of each member's influence on the mean. One who has both an answer and a prediction
 * is also in mean x, which takes back a share of their own correction, so the two means are not taken as independent.
 */
function poweredMean(group: PartlyAnswered, weight: number, error: number): Estimate {
  const { paired, answerOnly, predictionOnly } = group;
  const answers = together(paired, answerOnly);
  if (paired.n === 0) return { ...answers.mean(), weightError: 0 };
  const { n } = answers;
  const { n: predicted, meanX } = together(paired, predictionOnly);
  const share = paired.n / predicted;
  const gap = (paired.n / n) * (paired.meanX - meanX);
  const mean = answers.meanY - weight * gap;
  const influence =
    squares(answerOnly.mean(), mean) +
    squares(paired.adjustedMean(weight * (1 - share), meanX), mean) +
    squares(predictionOnly.mean(), meanX) * (weight * share) ** 2;
  return { n, mean, variance: n < 2 ? NaN : influence / (n - 1) / n, weightError: error * gap };
}

/** The sum of squares, about a centre, of the values behind a mean. */
function squares({ n, mean, variance }: Estimate, centre = mean): number {
  return (n > 1 ? n * (n - 1) * variance : 0) + (n > 0 ? n * (mean - centre) ** 2 : 0);
}

function together(...parts: Moments[]): Moments {
  const all = new Moments();
  for (const { sums } of parts) all.merge(sums);
  return all;
}
