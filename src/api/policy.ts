import "reflect-metadata";
import type { GraphQLField } from "graphql";
import { Extensions, ObjectType } from "type-graphql";
import type { PublicView } from "../privacy/rule.js";
import { requirePublicSurface } from "../privacy/surfaces.js";
import type { Context } from "./context.js";
import type { Amount, Cost } from "./costs.js";

/** What a field gives or does. `individuals` also covers figures from which single users could be worked out. */
export type Access = "aggregates" | "individuals" | "ingest" | "admin" | "anyone";

interface FieldPolicy {
  /** A field that has no access, of its own or from its type, is refused to every key. */
  access?: Access;
  /** Every list needs this: the most rows that its arguments allow or, where the data decide, the usual number. */
  rows?: Amount;
  cost?: Cost;
  /** Answers a public (`aggregates`) key in place of the resolver. A question that tells of users needs this. */
  publicly?: PublicResolver;
}

/** Says who may use a field, what it costs, and how it is answered for a public key. */
export function Policy(policy: FieldPolicy): PropertyDecorator {
  return Extensions({ policy });
}

/** By a type's name. It covers the properties of the type's class, and never a field that a resolver adds. */
const TYPE_ACCESS = new Map<string, Access>();

function objectTypeFor(access: Access): (description: string) => ClassDecorator {
  return (description) => (target) => {
    TYPE_ACCESS.set(target.name, access);
    ObjectType({ description })(target);
  };
}

/** An object type whose properties a public key may read, except those whose own policy says otherwise. */
export const AggregateType = objectTypeFor("aggregates");

/** An object type whose properties tell of single users. */
export const IndividualType = objectTypeFor("individuals");

export function policyOf(type: string, { name, extensions }: GraphQLField<unknown, never>): FieldPolicy {
  if (type.startsWith("__") || name.startsWith("__")) return { access: "anyone" };
  const isProperty = extensions.plain ?? extensions.hidden;
  return { access: isProperty ? TYPE_ACCESS.get(type) : undefined, ...(extensions.policy as FieldPolicy) };
}

/** A public key's request for one field. `answer` runs the resolver that other keys get. */
export interface PublicCall<Source, Args, Answer = unknown> {
  view: PublicView;
  context: Context;
  source: Source;
  args: Args;
  answer: () => Promise<Answer>;
}

/** The types are `never` so that each resolver can name those of its own field. The rules are in `src/privacy`. */
export type PublicResolver = (call: PublicCall<never, never, never>) => Promise<unknown>;

/** Answers a public key by asking another question, with the same arguments. */
export function asked(ask: (view: PublicView, args: never) => Promise<unknown>): PublicResolver {
  return ({ view, args }) => ask(view, args);
}

/** Like `asked`, for a question about the field's parent. */
export function askedOf(
  ask: (view: PublicView, source: never, args: never) => Promise<unknown>,
): PublicResolver {
  return ({ view, source, args }) => ask(view, source, args);
}

/** Gives a public key the usual answer, less what `screen` hides. A `surface` argument must name a public one. */
export function screened(screen: (answer: never, view: PublicView) => unknown): PublicResolver {
  return async ({ view, args, answer }: PublicCall<unknown, { surface?: string | null }, never>) => {
    await requirePublicSurface(view.reader, args.surface);
    return screen(await answer(), view);
  };
}
