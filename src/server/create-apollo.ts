import { ApolloServer, type ApolloServerPlugin } from "@apollo/server";
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from "@apollo/server/plugin/disabled";
import type { Logger } from "pino";
import type { Context } from "../api/context.js";
import { createSchema } from "../api/schema.js";
import { exactVariables } from "./exact-variables.js";
import { meteredSchema } from "./limits/meter.js";
import { formatError } from "./refusal.js";

/** A started Apollo server that behaves the same whatever NODE_ENV is, and calls no other host. */
export async function createApollo<Own extends Context>(
  log: Logger,
  plugins: ApolloServerPlugin<Own>[] = [],
): Promise<ApolloServer<Own>> {
  const apollo = new ApolloServer<Own>({
    schema: meteredSchema(createSchema()),
    logger: log,
    introspection: true,
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    // Apollo's check would refuse a plain GET from a script. `checkOrigin` refuses other sites' pages instead.
    csrfPrevention: false,
    formatError: (formatted, error) => formatError(formatted, error, log),
    plugins: [
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
      exactVariables,
      ...plugins,
    ],
  });
  await apollo.start();
  return apollo;
}
