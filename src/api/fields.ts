import "reflect-metadata";
import { Extensions, Field, registerEnumType } from "type-graphql";
import { FEWEST_USERS } from "../privacy/rule.js";

/** A property that is worked out only if its field is asked for. */
export type OnDemand<Value> = () => Value | Promise<Value>;

type TypeThunk = NonNullable<Parameters<typeof Field>[0]>;

/** A field or argument that is never null. The description is not optional: for most users the schema is the manual. */
export function Required(type: TypeThunk, description: string, defaultValue?: unknown): PropertyDecorator {
  return plainField(type, { description, defaultValue });
}

/** A field or argument that may be null. Its description says when, or what leaving it out means. */
export function Optional(type: TypeThunk, description: string): PropertyDecorator {
  return plainField(type, { description, nullable: true });
}

/** The field `hidden`, on a type of which a public key may not see everything. `effect` says what it then lacks. */
export function Hidden(effect: string): PropertyDecorator {
  return (target, property) => {
    const description = `Whether figures are hidden from this key, as they could tell of under ${FEWEST_USERS} users or are private. If so, ${effect}`;
    Field(() => Boolean, { description })(target, property);
    Extensions({ hidden: true })(target, property);
  };
}

/** A GraphQL enum over a union of strings, from a description of each value. */
export function enumOf<Value extends string>(
  name: string,
  description: string,
  values: Record<Value, string>,
): Record<string, Value> {
  const entries = Object.entries<string>(values);
  const type = Object.fromEntries(entries.map(([value]) => [value, value as Value]));
  const valuesConfig = Object.fromEntries(entries.map(([value, text]) => [value, { description: text }]));
  registerEnumType(type, { name, description, valuesConfig });
  return type;
}

/** On an object type, the value is the property of that name or, if that is a function, what it returns. */
function plainField(type: TypeThunk, options: Parameters<typeof Field>[1]): PropertyDecorator {
  return (target, property) => {
    Field(type, options)(target, property);
    Extensions({ plain: true })(target, property);
  };
}
