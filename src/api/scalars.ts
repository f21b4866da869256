import { GraphQLScalarType, Kind, valueFromASTUntyped, visit } from "graphql";
import { GraphQLDate, GraphQLDateTimeISO, GraphQLJSON, GraphQLSafeInt } from "graphql-scalars";
import { isLongInteger } from "../runtime/text/exact-json.js";

function described(scalar: GraphQLScalarType, name: string, description: string): GraphQLScalarType {
  return new GraphQLScalarType({ ...scalar.toConfig(), name, description, specifiedByURL: undefined });
}

/** Arrives as a Date at midnight UTC. */
export const Day = described(GraphQLDate, "Date", "A day, such as 2026-08-03.");

export const DateTime = described(
  GraphQLDateTimeISO,
  "DateTime",
  "An ISO 8601 time with an offset, such as 2026-08-03T09:30:00+02:00. Answers are in UTC.",
);

export const SafeInt = described(GraphQLSafeInt, "SafeInt", "A count that may pass 2^31.");

export type JsonValue = string | number | boolean | null | JsonValue[] | { [name: string]: JsonValue };

export const Json = new GraphQLScalarType({
  ...described(GraphQLJSON, "JSON", "Any JSON value.").toConfig(),
  // A long whole number in a query's text keeps its digits, as one in its variables does.
  parseLiteral: (literal, variables) =>
    valueFromASTUntyped(
      visit(literal, {
        IntValue: ({ value }) => (isLongInteger(value) ? { kind: Kind.STRING, value } : undefined),
      }),
      variables,
    ),
});
