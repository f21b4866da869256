import type { ApolloServerPlugin } from "@apollo/server";
import {
  getNamedType,
  GraphQLError,
  GraphQLFloat,
  GraphQLID,
  isInputObjectType,
  typeFromAST,
  type GraphQLNamedType,
} from "graphql";
import { isLongInteger, parseExactly } from "../runtime/text/exact-json.js";

/**
 * Variables are parsed before their types are known, with long whole numbers kept as text. That suits an id and
 * a value of the JSON scalar. This plugin makes a number again of each one that turns out to be a Float.
 */
export const exactVariables: ApolloServerPlugin = {
  requestDidStart: ({ request }) =>
    Promise.resolve({
      didResolveOperation({ schema, operation }) {
        // Apollo has read a GET's variables itself, with JSON.parse.
        const inUrl =
          request.http?.method === "GET" && new URLSearchParams(request.http.search).get("variables");
        if (inUrl) request.variables = parseExactly(inUrl) as typeof request.variables;
        for (const { variable, type } of operation?.variableDefinitions ?? []) {
          const name = variable.name.value;
          fitNumbers(request.variables ?? {}, name, getNamedType(typeFromAST(schema, type)), `$${name}`);
        }
        return Promise.resolve();
      },
    }),
};

/** Changes `holder[key]` in place. A value that does not fit its type is left for graphql-js to refuse. */
function fitNumbers(
  holder: object,
  key: string | number,
  type: GraphQLNamedType | undefined,
  variable: string,
): void {
  const value: unknown = Reflect.get(holder, key);
  if (typeof value === "string") {
    if (type === GraphQLFloat && isLongInteger(value)) Reflect.set(holder, key, Number(value));
  } else if (typeof value === "number") {
    if (type === GraphQLID && Math.abs(value) > Number.MAX_SAFE_INTEGER) throw roundedId(variable, value);
  } else if (Array.isArray(value)) {
    // No argument is a list of lists.
    if (Array.isArray(holder)) return;
    for (let index = 0; index < value.length; index++) fitNumbers(value, index, type, variable);
  } else if (typeof value === "object" && value !== null && isInputObjectType(type)) {
    const fields = type.getFields();
    for (const name in value)
      if (name in fields) fitNumbers(value, name, getNamedType(fields[name].type), variable);
  }
}

function roundedId(variable: string, value: number): GraphQLError {
  return new GraphQLError(
    `${variable} has an id near ${value} that is written with a point or an exponent, and so cannot be read exactly. Send it as text.`,
    { extensions: { code: "BAD_USER_INPUT", http: { status: 400 } } },
  );
}
