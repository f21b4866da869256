import type { PageRequest } from "../metrics/catalog/paging.js";
import { exposureCurve, type Curve } from "../metrics/exposure/curve.js";
import {
  curveOfEach,
  groupedCurves,
  type CurveOrder,
  type GroupedCurve,
} from "../metrics/exposure/grouped-curves.js";
import type { Grouping } from "../metrics/exposure/grouping.js";
import { parseRange } from "../metrics/exposure/range.js";
import type { Sample } from "../metrics/exposure/sample.js";
import { selectHistories, type CurveQuestion, type Selection } from "../metrics/exposure/selection.js";
import type { Maybe } from "../store/catalog/filters.js";
import { publicFilters } from "./histories.js";
import {
  FEWEST_USERS,
  forbidden,
  hiddenAnswer,
  requireCohort,
  WHY_HIDDEN,
  type PublicView,
  type Screened,
} from "./rule.js";
import { requirePublicContext } from "./surfaces.js";

const HIDDEN_CURVE: Screened<Curve> = {
  hidden: true,
  clusteredBy: "USER",
  points: [],
  noFitReason: WHY_HIDDEN,
};

export async function publicCurve(view: PublicView, question: CurveQuestion): Promise<Screened<Curve>> {
  const curve = await exposureCurve(view.reader, await publicSelection(view, question));
  requireCohort(curve.users);
  return screen(curve);
}

/** A hidden group is not listed, since its name could tell of someone. The age bands are always listed. */
export async function publicCurves(
  view: PublicView,
  question: CurveQuestion & PageRequest & { by: Grouping; orderBy?: Maybe<CurveOrder> },
): Promise<Screened<GroupedCurve>[]> {
  const { by, first, after } = question;
  const groups = await groupedCurves(view.reader, await publicSelection(view, question, by), by, question);
  // An empty list would read as no data.
  if (groups.length === 0 && first > 0 && !after) throw hiddenAnswer();
  return groups.map((group) => ({ ...group, curve: screen(group.curve) as Curve }));
}

export async function publicCurveOfEach(
  view: PublicView,
  tracks: readonly number[],
  question: CurveQuestion,
): Promise<Screened<Curve>[]> {
  const selection = await publicSelection(view, question, { field: "TRACK", ageBounds: [] });
  const curves = await curveOfEach(view.reader, "tracks", tracks, selection);
  return curves.map((curve, index) => (selection.tracks?.has(tracks[index]) ? screen(curve) : HIDDEN_CURVE));
}

async function publicSelection(view: PublicView, question: CurveQuestion, by?: Grouping): Promise<Selection> {
  if (question.range?.startedFrom ?? question.range?.startedTo)
    throw forbidden("select histories by when they began");
  const range = parseRange(question.range);
  await requirePublicContext(view.reader, "range.discoveredOn", range.discoveredOn);
  const filters = await publicFilters(view, question, range, by);
  return { ...(await selectHistories(view.reader, { ...filters, range: question.range })), endOf };
}

function screen(curve: Curve): Screened<Curve> {
  if (curve.users < FEWEST_USERS) return HIDDEN_CURVE;
  return curve.cutShort ? { ...curve, hidden: true } : curve;
}

/** The last exposure that enough users reach. */
function endOf({ columns, range, users, longest }: Sample): number {
  if (users < FEWEST_USERS) return 0;
  if (range.minExposures >= range.last) return longest;
  const reached = new Map<number, number>();
  columns.users.forEach((user, history) =>
    reached.set(user, Math.max(reached.get(user) ?? 0, columns.plays[history])),
  );
  return Int32Array.from(reached.values()).sort()[users - FEWEST_USERS];
}
