import type { FormattedExecutionResult } from "graphql";
import { printable } from "../../runtime/text/printable.js";
import type { Operation } from "../../server/local-executor.js";

export type QueryResult = FormattedExecutionResult;

export type Execute = (operation: Operation) => Promise<QueryResult>;

/** The data of an answer. One with errors is a failure, since a table would show their fields as missing values. */
export function requireData({ data, errors = [] }: QueryResult): Record<string, unknown> {
  if (data && errors.length === 0) return data;
  const messages = new Set(errors.map(({ message }) => printable(message)));
  throw new Error([...messages].join("\n") || "The answer has no data.");
}
