import type { ResultOf } from "gql.tada";
import { graphql } from "./graphql.js";

export const OVERVIEW = graphql(`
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
  }
`);

export type Overview = ResultOf<typeof OVERVIEW>["overview"];

export function hasModel({ models }: Overview, kind: string, surface: string | null = null): boolean {
  return models.some((model) => model.kind === kind && model.surface === surface);
}
