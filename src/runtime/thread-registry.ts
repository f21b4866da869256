/**
 * Functions cannot be sent to another thread. So a value that holds some is registered by the file that defines it, and
 * only its address is sent. The other thread imports that file, which registers the value there too.
 */
export interface Address {
  /** The URL of the built file that defines the value. */
  module: string;
  /** Unique within that file. */
  name: string;
}

const registered = new Map<string, unknown>();

/** Gives a value its address. The first argument is the `import.meta` of the file that defines it. */
export function register<Value extends { name: string }>(
  { url }: { url: string },
  definition: Value,
): Value & Address {
  const value = { ...definition, module: builtFile(url) };
  if (registered.has(keyOf(value))) throw new Error(`${url} defines "${value.name}" twice.`);
  registered.set(keyOf(value), value);
  return value;
}

/** The value at an address. Its file is imported if this thread has not yet done so. */
export async function lookUp(address: Address): Promise<unknown> {
  if (!registered.has(keyOf(address))) await import(address.module);
  return registered.get(keyOf(address));
}

/** Threads run the build, even where the main thread runs the source, as it does in tests. */
export function builtFile(url: string): string {
  return url.replace(/^(.*)\/src\/(.*)\.ts$/, "$1/dist/src/$2.js");
}

function keyOf({ module, name }: Address): string {
  return `${module} ${name}`;
}
