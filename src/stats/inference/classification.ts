import { binomialTail, exactInterval } from "./exact-binomial.js";
import type { Interval } from "./interval.js";

export interface Confusion {
  truePositives: number;
  falsePositives: number;
  falseNegatives: number;
  trueNegatives: number;
}

export interface Classification {
  accuracy: number;
  accuracyInterval: Interval;
  /** The accuracy of always predicting the commoner outcome. */
  noInformationRate: number;
  /** One-sided and exact: of an accuracy above that rate. */
  pValue: number;
  sensitivity: number | null;
  specificity: number | null;
}

/** How good the predictions of a confusion matrix are. It must count at least one. */
export function classification(confusion: Confusion): Classification {
  const { truePositives, falsePositives, falseNegatives, trueNegatives } = confusion;
  const [positives, negatives] = [truePositives + falseNegatives, trueNegatives + falsePositives];
  const [right, all] = [truePositives + trueNegatives, positives + negatives];
  const noInformationRate = Math.max(positives, negatives) / all;
  return {
    accuracy: right / all,
    accuracyInterval: exactInterval(right, all),
    noInformationRate,
    pValue: binomialTail(right, all, noInformationRate),
    sensitivity: positives > 0 ? truePositives / positives : null,
    specificity: negatives > 0 ? trueNegatives / negatives : null,
  };
}
