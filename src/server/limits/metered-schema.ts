import { defaultFieldResolver, getNullableType, isListType, isObjectType, type GraphQLSchema } from "graphql";
import type { Meter } from "./meter.js";
import { weightOf } from "./weights.js";

/** Each operation's meter, by its context. One that runs with no server has no limits, and so no meter. */
export const METERS = new WeakMap<object, Meter>();

/** Passes every field whose cost depends on its value through the operation's meter. Changes the schema in place. */
export function meteredSchema(schema: GraphQLSchema): GraphQLSchema {
  for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
    if (type.name.startsWith("__")) continue;
    for (const field of Object.values(type.getFields())) {
      const { eachRow, ofValue } = weightOf(type.name, field.name);
      if (!isListType(getNullableType(field.type)) && !ofValue) continue;
      const { resolve = defaultFieldResolver } = field;
      field.resolve = (source, args, context: object, info): unknown => {
        const meter = METERS.get(context);
        const work = (): unknown => resolve(source, args, context, info);
        if (!meter) return work();
        return eachRow ? meter.runInTurn(info, work) : meter.run(info, work);
      };
    }
  }
  return schema;
}
