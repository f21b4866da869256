import { KeySet } from "../../runtime/collections/key-set.js";
import { mapInTurns } from "../../runtime/in-turns.js";
import type { Maybe } from "../../store/catalog/filters.js";
import type { Reader } from "../../store/db/reader.js";
import { compareText } from "../catalog/compare-text.js";
import { encodeCursor, openPage, type PageRequest } from "../catalog/paging.js";
import type { Group } from "../catalog/partitions.js";
import { curveMaker, type Curve, type CurveMaker } from "./curve.js";
import { groupsOf, type Grouping } from "./grouping.js";
import type { GroupRule } from "./history-choice.js";
import type { Sample } from "./sample.js";
import { gatherSamples, type Selection } from "./selection.js";

export type CurveOrder = "HISTORIES" | "PEAK" | "DECLINE";

export interface GroupedCurve extends Group {
  trackKey?: number;
  curve: Curve;
  cursor: string;
}

/** Groups are listed by their rank, then their label, then their artist. */
type SortKey = [number, string, string];

/** The rank of a group that lacks what the order goes by. A cursor is JSON, so it could not hold Infinity. */
const LAST = Number.MAX_VALUE;

/** One page of the groups' curves. Only that page's are fitted, unless the order needs every fit. */
export async function groupedCurves(
  reader: Reader,
  selection: Selection,
  by: Grouping,
  page: PageRequest & { orderBy?: Maybe<CurveOrder> },
): Promise<GroupedCurve[]> {
  const list = `${by.field} ${page.orderBy ?? ""}`;
  const after = openPage<SortKey>(list, page, ["number", "string", "string"]);
  const groups = await groupsOf(reader, by);
  const samples = await gatherSamples(reader, selection, groups.rule);
  const numbers = groups.fixed ? [...Array(groups.fixed).keys()] : [...samples.keys()];
  const described = await groups.describe(numbers);
  const curveOf = curveMaker(reader, selection, groups.rule);
  const order = page.orderBy ?? (groups.fixed ? null : "HISTORIES");
  const ranks = order ? await ranksOf(reader, numbers, samples, order, curveOf) : numbers;
  const ranked = numbers.map((number, index) => {
    const group = described[index];
    return { group, number, sortKey: [ranks[index], group.label, group.artist ?? ""] as SortKey };
  });
  const onPage = ranked
    .filter(({ sortKey }) => after === null || compareSortKeys(sortKey, after) > 0)
    .sort((a, b) => compareSortKeys(a.sortKey, b.sortKey))
    .slice(0, page.first);
  return mapInTurns(onPage, ({ group, number, sortKey }) => ({
    ...group,
    curve: curveOf(number, samples.get(number)),
    cursor: encodeCursor(list, sortKey),
  }));
}

/** The curve of each of these users, or of each of these tracks, in one pass. */
export async function curveOfEach(
  reader: Reader,
  side: "users" | "tracks",
  keys: readonly number[],
  rest: Selection,
): Promise<Curve[]> {
  const selection = { ...rest, [side]: new KeySet(keys) };
  const rule: GroupRule = { by: side === "users" ? "user" : "track" };
  const samples = await gatherSamples(reader, selection, rule);
  const curveOf = curveMaker(reader, selection, rule);
  return mapInTurns(keys, (key) => curveOf(key, samples.get(key)));
}

/** Each group's rank, by which the lowest comes first. */
async function ranksOf(
  reader: Reader,
  numbers: number[],
  samples: Map<number, Sample>,
  order: CurveOrder,
  curveOf: CurveMaker,
): Promise<number[]> {
  if (order === "HISTORIES") return numbers.map((number) => -(samples.get(number)?.histories ?? 0));
  const fits = await mapInTurns(numbers, (number) => {
    reader.throwIfEnded();
    const { fit } = curveOf(number, samples.get(number));
    // Only what the order needs is kept, as there may be a great many groups.
    return { decline: fit?.decline, peak: fit?.countedShape === "INVERTED_U" ? fit.peak : undefined };
  });
  if (order === "DECLINE") return fits.map(({ decline }) => -(decline ?? -LAST));
  return Promise.all(fits.map(async ({ peak }) => (await peak?.()) ?? LAST));
}

function compareSortKeys(a: SortKey, b: SortKey): number {
  return a[0] - b[0] || compareText(a[1], b[1]) || compareText(a[2], b[2]);
}
