import DataLoader from "dataloader";
import type { Reader } from "../store/db/reader.js";
import type { Context } from "./context.js";

// A loader is declared beside its resolver with one of these functions. The request's context makes it at its first
// use, and again after each mutation.

/** Loads in one call all the keys that resolvers ask for together. */
export function batched<Key, Value>(
  load: (reader: Reader, keys: readonly Key[]) => Promise<Value[]>,
): (context: Context, key: Key) => Promise<Value> {
  const make = (reader: Reader): DataLoader<Key, Value> => new DataLoader((keys) => load(reader, keys));
  return (context, key) => context.loader(make).load(key);
}

/** Loads once for each distinct value of the arguments, which are compared as JSON. */
export function shared<Arguments, Value>(
  load: (reader: Reader, args: Arguments) => Value,
): (context: Context, args: Arguments) => Value {
  const make = (): Map<string, Value> => new Map();
  return (context, args) => {
    const loaded = context.loader(make);
    const name = JSON.stringify([args]);
    const value = loaded.get(name) ?? load(context.reader, args);
    loaded.set(name, value);
    return value;
  };
}

/** Like `batched`, for a field with arguments: each distinct value of them has a batch of its own. */
export function batchedBy<Arguments, Value, Key = number>(
  load: (reader: Reader, keys: readonly Key[], args: Arguments) => Promise<Value[]>,
): (context: Context, key: Key, args: Arguments) => Promise<Value> {
  const loaderOf = shared(
    (reader, args: Arguments) => new DataLoader<Key, Value>((keys) => load(reader, keys, args)),
  );
  return (context, key, args) => loaderOf(context, args).load(key);
}
