import type { DefinitionPart } from "../../../store/experiments/compare-definitions.js";
import type { Assessment } from "../assess.js";
import type { Design } from "../design.js";
import type { JudgedMetric } from "../judge.js";
import type { Guardrail, Objective } from "../objectives.js";

/** An experiment whose assignments have no times is not running, but nothing says that it has ended. */
export type Stage = "running" | "ended" | "untimed";

/** All that a decision rests on. `judged` has the primary metric and the guardrails. */
export interface Evidence extends Assessment {
  design: Design;
  stage: Stage;
  primary: Objective;
  guardrails: Guardrail[];
  /** The metrics that are watched for deterioration. */
  watched: JudgedMetric[];
  amendments: DefinitionPart[];
}

export function resultFor({ judged }: Evidence, { metric }: Objective): JudgedMetric {
  return judged.metrics.filter((result) => result.metric.name === metric.name)[0];
}
