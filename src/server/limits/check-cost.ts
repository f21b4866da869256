import { RepriseError } from "../../runtime/reprise-error.js";
import type { Selected } from "../selections.js";
import type { Limits } from "./limits.js";
import { pricesOf, totalOf, type Prices } from "./prices.js";

/** Refuses an operation that is too deep or too costly, before any of it runs. Otherwise returns its prices. */
export function checkCost(selections: Selected[], limits: Limits): Prices {
  const depth = depthOf(selections);
  if (depth > limits.depth)
    throw new RepriseError(
      "LIMIT_EXCEEDED",
      `The query is ${depth} fields deep; the limit is ${limits.depth}.`,
    );
  const prices = pricesOf(selections);
  const cost = Math.ceil(totalOf(prices));
  if (cost <= limits.cost) return prices;
  const [[costliest]] = [...prices].sort(([, a], [, b]) => b.once + b.each - (a.once + a.each));
  throw new RepriseError(
    "LIMIT_EXCEEDED",
    `The query costs ${cost}, most of all in ${costliest}; the limit is ${limits.cost}. Ask for fewer rows, fields or aliases at once.`,
  );
}

/** The usual introspection query is deep, and its cost is limit enough. */
function depthOf(selections: Selected[]): number {
  return selections.reduce(
    (deepest, { field, children }) =>
      Math.max(deepest, field.name.startsWith("__") ? 1 : 1 + depthOf(children)),
    0,
  );
}
