import { Float, Int, ObjectType } from "type-graphql";
import { Hidden, Optional, Required } from "../fields.js";
import { Interval } from "../interval.js";
import { SafeInt } from "../scalars.js";

@ObjectType({ description: "What is known of the chance of a listen: Beta(prior + listens, prior + skips)." })
class Posterior {
  @Required(() => SafeInt, "Plays that are listens.")
  listens!: number;

  @Required(() => SafeInt, "Plays that are skips.")
  skips!: number;

  @Required(() => Float, "The expected chance of a listen.")
  mean!: number;

  @Required(() => Interval, "The shortest interval that holds 95%. It treats plays as independent.")
  hdi!: unknown;
}

@ObjectType({ description: "The plays at one play count, in one bin of gaps, or both." })
class ReliabilityCell {
  @Optional(() => Int, "The history's earlier listens; the top value holds all above it. Null in `byGap`.")
  playCount!: number | null;

  @Optional(() => Float, "The least time since the last listen began, in seconds. Null in `byPlayCount`.")
  gapFromSeconds!: number | null;

  @Optional(() => Float, "Gaps are shorter than this, in seconds. Null in the last bin and in `byPlayCount`.")
  gapToSeconds!: number | null;

  @Required(() => Posterior, "The chance that such a play is a listen.")
  posterior!: Posterior;
}

@ObjectType({ description: "The plays that follow a history's first listen. Empty cells are left out." })
export class Reliability {
  @Required(() => [ReliabilityCell], "The grid, by play count and then gap.")
  cells!: ReliabilityCell[];

  @Required(() => [ReliabilityCell], "Each play count, over all gaps.")
  byPlayCount!: ReliabilityCell[];

  @Required(() => [ReliabilityCell], "Each bin of gaps, over all play counts.")
  byGap!: ReliabilityCell[];

  @Hidden("some cells are left out, of the margins too.")
  hidden?: boolean;
}
