import { Context } from "../api/context.js";
import type { Store } from "../store/db/store.js";
import { seesIndividuals } from "./access/check-access.js";
import type { Caller } from "./access/gate.js";
import type { Lane } from "./limits/lane.js";
import type { Limits } from "./limits/limits.js";

/** The context of a request that came over HTTP. */
export class RequestContext extends Context {
  /** Filled in as the request goes. It is an object so that Apollo's copy of the context shares it. */
  readonly progress: { operation?: string; lane?: Lane; errors: string[] } = { errors: [] };

  constructor(
    store: Store,
    readonly caller: Caller,
    readonly hungUp: AbortSignal,
    { simulated, limits }: { simulated: boolean; limits: Limits },
  ) {
    const options = {
      statementSeconds: limits.statementSeconds,
      signal: hungUp,
      replicaFrom: caller.version,
    };
    super(store, simulated, options, seesIndividuals(caller.role) ? null : caller.attributes);
  }

  override async close(): Promise<void> {
    await super.close();
    this.progress.lane?.leave();
  }
}
