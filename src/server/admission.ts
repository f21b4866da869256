import type { ApolloServerPlugin } from "@apollo/server";
import { GraphQLError, OperationTypeNode } from "graphql";
import { RepriseError } from "../runtime/reprise-error.js";
import { checkAccess } from "./access/check-access.js";
import { checkCost } from "./limits/check-cost.js";
import type { Lane } from "./limits/lane.js";
import type { Limits } from "./limits/limits.js";
import { Meter, METERS } from "./limits/meter.js";
import { statusOf } from "./refusal.js";
import type { RequestContext } from "./request-context.js";
import { selectionsOf } from "./selections.js";

/** Reads and writes wait apart, so that writes held up behind an import cannot stop reads. */
export type Lanes = Record<"query" | "mutation", Lane>;

/** Between validation and execution: checks an operation's role and cost, and waits for its turn. */
export function admission(lanes: Lanes, limits: Limits): ApolloServerPlugin<RequestContext> {
  return {
    requestDidStart: () =>
      Promise.resolve({
        async didResolveOperation({ schema, document, operation, request, contextValue }) {
          const { caller, hungUp, progress } = contextValue;
          if (!operation) return;
          progress.operation = operation.operation;
          try {
            const selections = selectionsOf(schema, document, operation, request.variables);
            checkAccess(caller.role, selections);
            METERS.set(contextValue, new Meter(checkCost(selections, limits), limits.cost));
            const lane = operation.operation === OperationTypeNode.MUTATION ? lanes.mutation : lanes.query;
            await lane.enter(hungUp);
            progress.lane = lane;
          } catch (error) {
            if (!(error instanceof RepriseError)) throw error;
            throw new GraphQLError(error.message, {
              extensions: { code: error.code, http: { status: statusOf(error.code) } },
            });
          }
        },
        willSendResponse({ response: { body, http }, contextValue: { progress } }) {
          const errors = body.kind === "single" ? body.singleResult.errors : undefined;
          progress.errors = [...new Set(errors?.map(({ extensions }) => String(extensions?.code)))];
          // Proxies and pipelines decide by the status whether to retry.
          if (progress.errors.includes("STORE_UNAVAILABLE")) http.status = statusOf("STORE_UNAVAILABLE");
          return Promise.resolve();
        },
      }),
  };
}
