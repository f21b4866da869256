import { isYaml } from "../containers/data-files.js";

// A file is told by its keys and not by parsing it, so that one with a fault of syntax is refused for that fault.
const METRICS_KEY = /(?:^|[{,]\s*)["']?metrics["']?[ \t]*:/im;
const NO_METRICS = /^\s*(?:\{\s*"metrics"\s*:\s*\[\s*\]\s*\}|metrics:\s*\[\s*\])\s*$/;
const OPENS_WITH_A_METRIC =
  /^(?:[\s[{-]|(?:#|\/\/|```).*\n)*["']?(?:name|description|definition)["']?[ \t]*:/i;
const OBJECT_OF_A_METRIC = /\b(?:definition|measure)["']?[ \t]*:[ \t]*[{\n#&]/i;
const DEFINITION_KEY = /\bdefinition["']?[ \t]*:/i;
const COLUMN_OF_A_TABLE = /metric.?definition/i;
const KEY_OF_A_ROW = /"(?:user_?id|track_?id|metric_definition)"\s*:/i;

/** Whether a text that begins with `head` is a hand-written file of metrics, and not a table. */
export function isMetricsDocument(name: string, head: string, kind: string | undefined): boolean {
  if (kind !== undefined) return kind === "metrics" && (isYaml(name) || !COLUMN_OF_A_TABLE.test(head));
  if (NO_METRICS.test(head)) return true;
  if (KEY_OF_A_ROW.test(head)) return false;
  // dbt also lists `metrics` that have a `measure`, and its files may lie beside a log.
  if (isYaml(name) && !DEFINITION_KEY.test(head)) return false;
  return OBJECT_OF_A_METRIC.test(head) && (METRICS_KEY.test(head) || OPENS_WITH_A_METRIC.test(head));
}
