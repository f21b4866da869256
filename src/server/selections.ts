import {
  getNamedType,
  Kind,
  valueFromASTUntyped,
  type DocumentNode,
  type FieldNode,
  type GraphQLField,
  type GraphQLObjectType,
  type GraphQLSchema,
  type OperationDefinitionNode,
  type SelectionNode,
  type SelectionSetNode,
} from "graphql";
import { getFieldDef } from "graphql/execution/execute.js";
import { RepriseError } from "../runtime/reprise-error.js";

/** A field that an operation selects. Its arguments are as the client sent them, with defaults but unchecked. */
export interface Selected {
  /** Its alias, or else its name. */
  key: string;
  type: string;
  field: GraphQLField<unknown, unknown>;
  args: Record<string, unknown>;
  children: Selected[];
}

/** Fragments that spread each other twice double at every step. */
const MOST_SELECTIONS = 10_000;

/** A valid operation's fields with its fragments spread out. The schema has no interfaces or unions. */
export function selectionsOf(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
  given: Record<string, unknown> = {},
): Selected[] {
  const fragments = new Map(
    document.definitions.flatMap((node) =>
      node.kind === Kind.FRAGMENT_DEFINITION ? [[node.name.value, node.selectionSet]] : [],
    ),
  );
  const variables = Object.fromEntries(
    (operation.variableDefinitions ?? []).map(({ variable: { name }, defaultValue }) => [
      name.value,
      Object.hasOwn(given, name.value)
        ? given[name.value]
        : defaultValue && valueFromASTUntyped(defaultValue),
    ]),
  );
  const isLeftOut = ({ directives = [] }: SelectionNode): boolean =>
    directives.some(
      ({ name, arguments: [condition] = [] }) =>
        valueFromASTUntyped(condition.value, variables) === (name.value === "skip"),
    );

  let count = 0;
  const select = (type: GraphQLObjectType, set: SelectionSetNode | undefined): Selected[] =>
    (set?.selections ?? []).flatMap((node) => {
      if (++count > MOST_SELECTIONS) {
        throw new RepriseError(
          "LIMIT_EXCEEDED",
          `With its fragments spread out, the query has over ${MOST_SELECTIONS} fields.`,
        );
      }
      if (isLeftOut(node)) return [];
      if (node.kind === Kind.FIELD) return selectField(type, node);
      return select(
        type,
        node.kind === Kind.INLINE_FRAGMENT ? node.selectionSet : fragments.get(node.name.value),
      );
    });

  const selectField = (type: GraphQLObjectType, node: FieldNode): Selected[] => {
    const field = getFieldDef(schema, type, node);
    if (!field) return [];
    const args = Object.fromEntries(field.args.map(({ name, defaultValue }) => [name, defaultValue]));
    for (const { name, value } of node.arguments ?? [])
      args[name.value] = valueFromASTUntyped(value, variables) ?? args[name.value];
    return [
      {
        key: (node.alias ?? node.name).value,
        type: type.name,
        field,
        args,
        children: select(getNamedType(field.type) as GraphQLObjectType, node.selectionSet),
      },
    ];
  };

  const root = schema.getRootType(operation.operation);
  return root ? merged(select(root, operation.selectionSet)) : [];
}

/** Fields with the same key run as one. Validation has checked that their names and arguments agree. */
function merged(selections: Selected[]): Selected[] {
  const byKey = new Map<string, Selected>();
  for (const selected of selections) {
    const earlier = byKey.get(selected.key);
    if (earlier) earlier.children.push(...selected.children);
    else byKey.set(selected.key, selected);
  }
  return Array.from(byKey.values(), (selected) => ({ ...selected, children: merged(selected.children) }));
}
