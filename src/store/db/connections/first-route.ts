import { mayDependOnTls, serverLacksTls } from "./tls.js";

/** Connects by the first route that the server accepts. If none is, fails with the most telling refusal. */
export async function byFirstRoute<Route, Result>(
  routes: Route[],
  connect: (route: Route) => Promise<Result>,
): Promise<Result> {
  const refusals: unknown[] = [];
  for (const route of routes) {
    try {
      return await connect(route);
    } catch (error) {
      if (!mayDependOnTls(error)) throw error;
      refusals.push(error);
    }
  }
  throw refusals.find((error) => !serverLacksTls(error)) ?? refusals[0];
}
