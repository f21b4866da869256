import { collectionsPlugin, localStorageAdapter } from "@graphiql/plugin-collections";
import type { Storage } from "@graphiql/toolkit";
import { withoutKeys } from "../api/stored-keys.js";

const ownNames = (): string[] => Object.keys(localStorage).filter((name) => name.startsWith("graphiql:"));

/** Local storage for GraphiQL's tabs and history. It outlives the tab, so no key may reach it. */
export const keylessStorage: Storage = {
  getItem: (name) => localStorage.getItem(name),
  setItem: (name, value) => localStorage.setItem(name, withoutKeys(name, value)),
  removeItem: (name) => localStorage.removeItem(name),
  clear: () => ownNames().forEach((name) => localStorage.removeItem(name)),
  get length() {
    return ownNames().length;
  },
};

/** Saved operations have a storage of their own. */
export const keylessCollections = collectionsPlugin({
  storage: {
    load: () => localStorageAdapter.load(),
    save: (collections) =>
      localStorageAdapter.save(
        JSON.parse(withoutKeys("graphiql:collections", JSON.stringify(collections))) as typeof collections,
      ),
  },
});
