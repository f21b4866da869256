import { clearStoredKeys } from "./stored-keys.js";

const ITEM = "reprise-key";

/** The key lasts as long as the tab, and is never put in a URL. */
export function keepKey(key: string): void {
  sessionStorage.setItem(ITEM, key);
}

export function forgetKey(): void {
  sessionStorage.removeItem(ITEM);
  clearStoredKeys();
}

export function hasKey(): boolean {
  return sessionStorage.getItem(ITEM) !== null;
}

export function keyHeaders(): Record<string, string> {
  const key = sessionStorage.getItem(ITEM);
  return key === null ? {} : { authorization: `Bearer ${key}` };
}
