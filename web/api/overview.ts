import type { ResultOf } from "gql.tada";
import { ask } from "./ask.js";
import { type Input, graphql } from "./graphql.js";

const OVERVIEW = graphql(`
  query Overview {
    overview {
      simulated
      fewestUsers
      users
      tracks
      events
      coveredDays {
        from
        to
      }
      surfaces
      userAttributes
      models {
        kind
        surface
      }
    }
    signals: __type(name: "Signal") {
      enumValues {
        name
      }
    }
    metrics: __type(name: "Metric") {
      enumValues {
        name
      }
    }
  }
`);

export type Overview = ResultOf<typeof OVERVIEW>["overview"];

/** The values of two of the schema's enums, in its order. `askOverview` fills them in before any view opens. */
export const enums = { signals: [] as Input<"Signal">[], metrics: [] as Input<"Metric">[] };

/** The first request of every view. */
export async function askOverview(): Promise<Overview> {
  const { overview, signals, metrics } = (await ask(OVERVIEW, {})).data;
  enums.signals = valuesOf(signals);
  enums.metrics = valuesOf(metrics);
  return overview;
}

/** gql.tada has no types for introspection. */
function valuesOf<Value>(enumType: unknown): Value[] {
  return (enumType as { enumValues: { name: Value }[] }).enumValues.map(({ name }) => name);
}

export function hasModel({ models }: Overview, kind: string, surface: string | null = null): boolean {
  return models.some((model) => model.kind === kind && model.surface === surface);
}
