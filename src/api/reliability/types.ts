import { Float, Int } from "type-graphql";
import { HIGHEST_PLAY_COUNT } from "../../metrics/reliability/reliability.js";
import { type Scope, boundedCount } from "../costs.js";
import { Hidden, Optional, Required, type OnDemand } from "../fields.js";
import { Interval } from "../interval.js";
import { AggregateType, Policy } from "../policy.js";
import { SafeInt } from "../scalars.js";

const gapBins = ({ binsPerDecade }: Scope): number => 6 * boundedCount(binsPerDecade, 5, 20) + 2;
const playCounts = ({ maxPlayCount }: Scope): number => boundedCount(maxPlayCount, 50, HIGHEST_PLAY_COUNT);
const gridSize = (scope: Scope): number => playCounts(scope) * gapBins(scope);

@AggregateType("What is known of the chance of a listen: Beta(prior + listens, prior + skips).")
class Posterior {
  @Required(() => SafeInt, "Plays that are listens.")
  listens!: number;

  @Required(() => SafeInt, "Plays that are skips.")
  skips!: number;

  @Required(() => Float, "The expected chance of a listen.")
  mean!: number;

  @Required(() => Interval, "The shortest interval that holds 95%. It treats plays as independent.")
  hdi!: OnDemand<Interval>;
}

@AggregateType("The plays at one play count, in one bin of gaps, or both.")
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

@AggregateType("The plays that follow a history's first listen. Empty cells are left out.")
export class Reliability {
  // Most of a large grid is empty.
  @Policy({ rows: (scope) => gridSize(scope) / 2, cost: { each: (scope) => 10 * gridSize(scope) } })
  @Required(() => [ReliabilityCell], "The grid, by play count and then gap.")
  cells!: ReliabilityCell[];

  @Policy({ rows: playCounts })
  @Required(() => [ReliabilityCell], "Each play count, over all gaps.")
  byPlayCount!: ReliabilityCell[];

  @Policy({ rows: gapBins })
  @Required(() => [ReliabilityCell], "Each bin of gaps, over all play counts.")
  byGap!: ReliabilityCell[];

  @Hidden("some cells are left out, of the margins too.")
  hidden?: boolean;
}
