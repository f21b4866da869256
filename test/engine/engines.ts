import { engineOf } from "../../src/engine/engine.js";
import { localExecutor } from "../../src/server/local-executor.js";
import { openStore } from "../../src/store/db/store.js";

/** With these sizes, a few events fill several pages and tasks. */
export const TINY = { threads: 2, pageEvents: 8, taskEvents: 16, fewEvents: Infinity, fewUsers: 2 };

/** The store at a URL as a new process would open it, with an engine of its own. */
export async function openEngine(url, tuning = TINY, memoryBytes = undefined) {
  const store = await openStore({ url }, { memoryBytes });
  const engine = engineOf(store, tuning);
  const faults = [];
  engine.onFault = (error) => faults.push(error);
  const execute = await localExecutor(store);
  return {
    store,
    engine,
    async data(query, variables = {}) {
      const { data, errors } = await execute({ query, variables });
      if (errors || faults.length > 0) throw new Error(JSON.stringify(errors) ?? faults[0].stack);
      return JSON.parse(JSON.stringify(data));
    },
  };
}
