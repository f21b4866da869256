import type { VariablesOf } from "gql.tada";
import { ask, type Operation } from "../../api/ask.js";
import { graphql } from "../../api/graphql.js";
import { OBSERVED, type Point } from "./curve.js";

const ALL_HISTORIES = graphql(
  `
    query AllHistories($range: ExposureRange, $tracks: TrackFilter, $users: UserFilter) {
      exposureCurve(range: $range, tracks: $tracks, users: $users) {
        hidden
        points {
          ...Observed
        }
      }
    }
  `,
  [OBSERVED],
);

export interface AllHistories {
  points: Point[];
  /** Whether the key may not see the plays after these. */
  hidden: boolean;
  operation: Operation;
  /** The selection, with the range that suits it. */
  selection: VariablesOf<typeof ALL_HISTORIES>;
}

/** A point needs this many histories, or a tenth of all of them in a small selection. */
const ENOUGH = 20;

/**
 * The curve over every history, however short. Unless a last play is asked for, it ends where histories become
 * few, so that a small log still has a balanced curve. Null if nothing was played that often.
 */
export async function allHistories(selection: AllHistories["selection"]): Promise<AllHistories | null> {
  const { data, operation } = await ask(ALL_HISTORIES, {
    ...selection,
    range: { ...selection.range, minExposures: 1 },
  });
  const points = data.exposureCurve.points.map((point) => ({ ...point, fitted: null }));
  if (points.length === 0) return null;
  const enough = Math.min(ENOUGH, points[0].reached / 10);
  const plenty = points.filter(({ reached }) => reached >= enough);
  const last = selection.range?.last ?? plenty[plenty.length - 1].exposure;
  return {
    points: points.filter(({ exposure }) => exposure <= last),
    hidden: data.exposureCurve.hidden && last >= points[points.length - 1].exposure,
    operation,
    selection: { ...selection, range: { ...selection.range, last } },
  };
}
