import {
  getOperationAST,
  GraphQLError,
  Kind,
  parse,
  type DocumentNode,
  type OperationDefinitionNode,
} from "graphql";
import { badInput } from "../../runtime/reprise-error.js";
import { parseExactly } from "../../runtime/text/exact-json.js";
import type { ParsedOperation } from "../../server/selections.js";

export interface OperationOptions {
  operation?: string;
  variables?: string;
  var?: string[];
}

/** Types whose values are text, even where they look like numbers. */
const TEXT_TYPES = ["ID", "String", "Date", "DateTime"];

/** The chosen operation of a document, with the variables given on the command line. */
export function parseOperation(text: string, source: string, options: OperationOptions): ParsedOperation {
  const document = parseDocument(text, source);
  const definition = getOperationAST(document, options.operation);
  if (!definition) {
    const names = document.definitions.flatMap((node) =>
      node.kind === Kind.OPERATION_DEFINITION ? [node.name?.value ?? "(unnamed)"] : [],
    );
    throw badInput("--operation", options.operation ?? null, `one in ${source}: ${names.join(", ")}`);
  }
  const variables = parseJson(options.variables ?? "{}");
  if (typeof variables !== "object" || variables === null || Array.isArray(variables))
    throw badInput("--variables", options.variables, "a JSON object");
  const pairs = (options.var ?? []).map((pair) => parseVariable(pair, definition));
  return { document, definition, variables: { ...variables, ...Object.fromEntries(pairs) } };
}

function parseDocument(text: string, source: string): DocumentNode {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof GraphQLError)) throw error;
    throw new Error(`${source} line ${error.locations?.[0].line ?? 1}: ${error.message}`, { cause: error });
  }
}

function parseVariable(
  pair: string,
  { variableDefinitions = [] }: OperationDefinitionNode,
): [string, unknown] {
  const declared = variableDefinitions.find(({ variable }) => pair.startsWith(`${variable.name.value}=`));
  if (!declared) {
    const names = variableDefinitions.map(({ variable }) => variable.name.value).join(", ") || "it has none";
    throw badInput("--var", pair, `NAME=VALUE for a variable of the operation (${names})`);
  }
  const name = declared.variable.name.value;
  const text = pair.slice(name.length + 1);
  const type = declared.type.kind === Kind.NON_NULL_TYPE ? declared.type.type : declared.type;
  const isText = type.kind === Kind.NAMED_TYPE && TEXT_TYPES.includes(type.name.value);
  return [name, isText ? text : parseJson(text)];
}

/** Text that is not JSON is kept as text, so that an enum's value needs no quotes. */
function parseJson(text: string): unknown {
  try {
    return parseExactly(text);
  } catch {
    return text;
  }
}
