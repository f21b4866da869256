import {
  defaultFieldResolver,
  getNullableType,
  isListType,
  type GraphQLResolveInfo,
  type GraphQLSchema,
} from "graphql";
import { cleanArguments } from "../../api/clean-arguments.js";
import type { Call } from "../../api/costs.js";
import { policyOf } from "../../api/policy.js";
import { fieldsOf } from "../../api/schema.js";
import { RepriseError } from "../../runtime/reprise-error.js";
import { totalOf, type Price, type Prices } from "./prices.js";

type Path = GraphQLResolveInfo["path"];

/**
 * An operation's cost while it runs. It starts as the estimate, and each list then replaces the length that was
 * assumed with its real one, before any field of its rows is resolved.
 */
export class Meter {
  private cost: number;
  private refusal: RepriseError | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly prices: Prices,
    private readonly limit: number,
  ) {
    this.cost = totalOf(prices);
  }

  /** Resolves a field and charges for its value. From the first that passes the limit, every field fails. */
  run(info: GraphQLResolveInfo, resolve: () => unknown): unknown {
    if (this.refusal) throw this.refusal;
    const value = resolve();
    return value instanceof Promise
      ? value.then((value) => this.charge(info, value))
      : this.charge(info, value);
  }

  /** Runs lists whose work comes before their charge one at a time, so that only one can overshoot the limit. */
  runInTurn(info: GraphQLResolveInfo, resolve: () => unknown): Promise<unknown> {
    const result = this.queue.then(() => this.run(info, resolve));
    this.queue = result.catch(() => undefined);
    return result;
  }

  /** Adds to the cost, and throws if that is then over the limit. */
  spend({ parentType, fieldName }: GraphQLResolveInfo, amount: number): void {
    this.cost += amount;
    if (this.cost > this.limit) {
      this.refusal ??= new RepriseError(
        "LIMIT_EXCEEDED",
        `On this data the query costs over the limit of ${this.limit}, which it passed in ${parentType.name}.${fieldName}. Ask for fewer rows, fields or aliases at once.`,
      );
    }
    if (this.refusal) throw this.refusal;
  }

  private charge(info: GraphQLResolveInfo, value: unknown): unknown {
    const isGiven = value !== null && value !== undefined;
    this.spend(info, isGiven ? (this.priceAt(info.path)?.correction(value) ?? 0) : 0);
    return value;
  }

  private priceAt({ prev, key }: Path): Price | undefined {
    const parent = prev && this.priceAt(prev);
    return typeof key === "number" ? parent : (prev ? parent?.children : this.prices)?.get(key);
  }
}

/** Each operation's meter, by its context. An operation that runs with no server has no limits, and so no meter. */
export const METERS = new WeakMap<object, Meter>();

/** Passes every field whose cost depends on the data through the operation's meter. Changes the schema in place. */
export function meteredSchema(schema: GraphQLSchema): GraphQLSchema {
  for (const { type, field } of fieldsOf(schema)) {
    const { eachRow, ofValue, ahead } = policyOf(type, field).cost ?? {};
    if (!isListType(getNullableType(field.type)) && !ofValue && !ahead) continue;
    const { resolve = defaultFieldResolver } = field;
    field.resolve = (source: unknown, args: Record<string, unknown>, context, info): unknown => {
      const meter = METERS.get(context);
      const work = (): unknown => resolve(source, args, context, info);
      if (!meter) return work();
      const paidWork = !ahead
        ? work
        : async (): Promise<unknown> => {
            cleanArguments(args);
            meter.spend(info, await ahead({ source, args, context } as Call<never, never>));
            return work();
          };
      return eachRow ? meter.runInTurn(info, paidWork) : meter.run(info, paidWork);
    };
  }
  return schema;
}
