import { InputType, Int } from "type-graphql";
import { AGE_BOUNDS } from "../../metrics/catalog/partitions.js";
import type { CurveOrder } from "../../metrics/exposure/grouped-curves.js";
import type { GroupingField } from "../../metrics/exposure/grouping.js";
import { DEFAULT_RANGE, LAST_EXPOSURE } from "../../metrics/exposure/range.js";
import { enumOf, Optional, Required } from "../fields.js";
import { DateTime } from "../scalars.js";

@InputType({ description: "Which exposures a curve covers, and which histories it counts." })
export class ExposureRange {
  @Required(
    () => Int,
    "The first exposure, at most `last`. By default exposure 1 is left out, as curiosity.",
    DEFAULT_RANGE.first,
  )
  first!: number;

  @Required(() => Int, `The last exposure, at most ${LAST_EXPOSURE}.`, DEFAULT_RANGE.last)
  last!: number;

  @Optional(
    () => Int,
    "Only histories with this many plays count. The default, `last`, keeps the same histories at every exposure; with fewer, the fans who stay can lift the points, so `shape` takes a rise only from histories that last through it.",
  )
  minExposures?: number | null;

  @Optional(() => DateTime, "Only histories whose first play began at or after this time.")
  startedFrom?: Date | null;

  @Optional(() => DateTime, "Only histories whose first play began at or before this time.")
  startedTo?: Date | null;

  @Optional(() => String, "Only histories whose first play had this context.")
  discoveredOn?: string | null;
}

const GroupingFieldEnum = enumOf<GroupingField>("GroupingField", "What divides histories into groups.", {
  AGE_BAND: "The user's age, cut at `ageBounds`.",
  USER_ATTRIBUTE: "The user's attribute called `name`.",
  VARIANT:
    "The user's variant in the experiment called `name`. Only histories begun at or after assignment count.",
  TRACK: "The track.",
  ALBUM: "The track's album. Albums of one title by different artists are different groups.",
  ARTIST: "The track's artist.",
  GENRE: "The track's genre.",
});

@InputType({ description: "How to group histories. Users or tracks that lack the field are left out." })
export class Grouping {
  @Required(() => GroupingFieldEnum, "What to group by.")
  field!: GroupingField;

  @Optional(() => String, "The attribute's name for `USER_ATTRIBUTE`, or the experiment's for `VARIANT`.")
  name?: string | null;

  @Required(
    () => [Int],
    "The last age of each band but the oldest, rising. The default gives: to 21, 22 to 27, from 28.",
    AGE_BOUNDS,
  )
  ageBounds!: number[];
}

export const CurveOrderEnum = enumOf<CurveOrder>(
  "CurveOrder",
  "The order of grouped curves. Ties go by label.",
  {
    HISTORIES: "Most histories first.",
    PEAK: "Earliest peak first; curves without one come last.",
    DECLINE: "Largest decline first, so what wears out most leads; curves without a fit come last.",
  },
);
