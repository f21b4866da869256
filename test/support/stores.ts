import { afterEach } from "@jest/globals";
import { startServer } from "../../src/server/start-server.js";
import { openStore } from "../../src/store/db/store.js";
import { createDatabase } from "./database.js";
import { Service } from "./service.js";

/** Runs `work` with these environment variables. */
export async function withEnv(variables, work) {
  const before = { ...process.env };
  Object.assign(process.env, variables);
  try {
    return await work();
  } finally {
    for (const name of Object.keys(variables)) {
      if (name in before) process.env[name] = before[name];
      else Reflect.deleteProperty(process.env, name);
    }
  }
}

/** Makes databases and servers that last for one test. */
export function useStores() {
  const endings = [];
  afterEach(async () => {
    for (const end of endings.splice(0).reverse()) await end();
  });
  return {
    afterwards: (end) => endings.push(end),

    async bareDatabase() {
      const database = await createDatabase({ bare: true });
      endings.push(database.drop);
      return database;
    },

    async serverOn(location, env = {}) {
      const service = new Service();
      endings.push(() => service.stop());
      await withEnv(env, async () => {
        service.store = await openStore(location);
        service.server = await startServer(service.store, { port: 0, host: "127.0.0.1", cache: false });
      });
      return service;
    },
  };
}
