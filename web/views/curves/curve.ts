import type { ResultOf } from "gql.tada";
import { graphql } from "../../api/graphql.js";
import type { Panel } from "../../page/panel.js";

export const OBSERVED = graphql(`
  fragment Observed on CurvePoint {
    exposure
    reached
    trials
    listens
    probability
    interval {
      lower
      upper
    }
  }
`);

export const CURVE = graphql(
  `
    fragment Curve on ExposureCurve {
      hidden
      users
      histories
      noFitReason
      points {
        ...Observed
        fitted
      }
      fit {
        shape
        countedShape
        shapeNote
        peak
        peakInterval {
          lower
          upper
        }
        decline
      }
    }
  `,
  [OBSERVED],
);

export type Curve = ResultOf<typeof CURVE>;
export type Point = Curve["points"][number];

export function curveRows(points: Point[]): Panel["rows"] {
  return points.map(({ interval, fitted, ...point }) => ({ ...point, ...interval, fitted }));
}
