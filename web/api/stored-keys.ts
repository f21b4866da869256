const API_KEY = /reprise_[\w-]{43}/g;

/** A string property of GraphiQL's history, tabs and collections, which it stores as compact JSON. */
const HEADERS_PROPERTY = /"headers":"(?:[^"\\]|\\.)*"/g;

/** What GraphiQL wants to store under a name, less its request headers and any key pasted elsewhere. */
export function withoutKeys(name: string, value: string): string {
  if (name === "graphiql:headers") return "";
  const isTyped = name === "graphiql:query" || name === "graphiql:variables";
  return (isTyped ? value : value.replace(HEADERS_PROPERTY, '"headers":""')).replace(API_KEY, "");
}

/** Takes the keys out of what GraphiQL has already stored. Queries and their history stay. */
export function clearStoredKeys(): void {
  for (const [name, value] of Object.entries<string>(localStorage))
    if (name.startsWith("graphiql:")) localStorage.setItem(name, withoutKeys(name, value));
}
