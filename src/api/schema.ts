import "reflect-metadata";
import {
  defaultFieldResolver,
  isObjectType,
  type GraphQLField,
  type GraphQLFieldResolver,
  type GraphQLSchema,
} from "graphql";
import { buildSchemaSync } from "type-graphql";
import { cleanArguments } from "./clean-arguments.js";
import type { Context } from "./context.js";
import { PUBLIC_FIELDS, type PublicCall } from "./public-fields.js";
import { RESOLVERS } from "./resolvers.js";

type Resolver = GraphQLFieldResolver<unknown, Context, Record<string, unknown>>;

export function createSchema(): GraphQLSchema {
  const schema = buildSchemaSync({ resolvers: RESOLVERS, validate: false });
  for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
    if (type.name.startsWith("__")) continue;
    for (const field of Object.values(type.getFields())) field.resolve = resolverOf(type.name, field);
  }
  return schema;
}

function resolverOf(type: string, field: GraphQLField<unknown, unknown>): Resolver | undefined {
  // graphql-js reads a property, or calls a function, far sooner than type-graphql's wrapper does.
  if (field.extensions.plain) return undefined;
  if (field.extensions.hidden) return (source) => (source as { hidden?: boolean }).hidden ?? false;
  const resolve: Resolver = field.resolve ?? defaultFieldResolver;
  const resolvePublicly = PUBLIC_FIELDS[`${type}.${field.name}`];
  if (field.args.length === 0 && !resolvePublicly) return resolve;
  return (source, args, context, info) => {
    cleanArguments(args);
    const view = resolvePublicly && context.publicView;
    if (!view) return resolve(source, args, context, info);
    const answer = (): Promise<unknown> => Promise.resolve(resolve(source, args, context, info));
    return resolvePublicly({ view, loaders: context.loaders, source, args, answer } as PublicCall<
      never,
      never,
      never
    >);
  };
}
