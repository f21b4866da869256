import { unseenNames, validDefinedMetric } from "../../../metrics/definitions/named-metrics.js";
import { badInput, quote, RepriseError } from "../../../runtime/reprise-error.js";
import type { Reader } from "../../../store/db/reader.js";
import type { Writer } from "../../../store/db/writer.js";
import type { DefinedMetric } from "../../../store/metrics/defined-metric.js";
import {
  compareWithStored,
  deleteDefinedMetrics,
  MOST_DEFINED_METRICS,
  refuseTwin,
  saveDefinedMetrics,
} from "../../../store/metrics/write-metrics.js";
import { jsonIn } from "../../containers/flattener.js";
import type { Saved } from "../../intake/intake.js";
import { Refusal, Unrelated } from "../../refusal.js";
import type { Row } from "../../rows/row.js";
import { tidyDefinition } from "../../values/tidy-definition.js";
import type { Format } from "../format.js";

/** The column that marks an export's metrics. */
const EXPORTED = "reprise_exported";

const CHANGED = "the store has another definition or description; --force deletes it even so";

function about(name: string, message: string): string {
  return `metric ${quote(name)}: ${message}`;
}

function readMetric(row: Row, earlier: string[]): DefinedMetric {
  const name = row.text("metric_name") ?? "";
  const json = row.text("metric_definition");
  try {
    const definition = json === null ? undefined : jsonIn(json);
    if (json !== null && definition === undefined) throw badInput("definition", json, "JSON");
    const description = row.text("metric_description");
    const metric = validDefinedMetric({ name, description, definition: tidyDefinition(definition) });
    if (earlier.includes(metric.name))
      throw badInput("name", name, "one that no other metric of the file has");
    refuseTwin(metric.name, earlier);
    return metric;
  } catch (error) {
    throw error instanceof RepriseError ? new RepriseError(error.code, about(name, error.message)) : error;
  }
}

/** Such as "new: a, b; replaced: c". */
function noteOn(lists: Record<string, string[]>): string {
  return Object.entries(lists)
    .flatMap(([what, names]) => (names.length > 0 ? `${what}: ${names.join(", ")}` : []))
    .join("; ");
}

async function save(writer: Writer, metrics: DefinedMetric[]): Promise<Saved> {
  const { absent, same, different } = await saveDefinedMetrics(writer, metrics);
  const note = noteOn({ new: absent, replaced: different });
  return { stored: absent.length + different.length, duplicates: same.length, note };
}

/** A metric that has been defined otherwise since is someone's later work, so it stays unless forced. */
async function remove(writer: Writer, metrics: DefinedMetric[], force = false): Promise<Saved> {
  const { absent, same, different } = await compareWithStored(writer, metrics);
  const [deleted, kept] = force ? [[...same, ...different], []] : [same, different];
  return {
    stored: await deleteDefinedMetrics(writer, deleted),
    duplicates: absent.length,
    leftOut: { [CHANGED]: kept.length },
    note: noteOn({ deleted, kept }),
  };
}

async function warningsOf(reader: Reader, metrics: DefinedMetric[]): Promise<string[]> {
  const warnings: string[] = [];
  for (const { name, definition } of metrics)
    for (const message of await unseenNames(reader, definition)) warnings.push(about(name, message));
  return warnings;
}

/** Defined metrics, as `reprise export` writes them and as `metricsTable` presents a hand-written file. */
export const metrics: Format = {
  name: "metrics",
  required: ["metric_name", "metric_definition"],
  optional: ["metric_description", EXPORTED],
  begin(options, sample) {
    if (options.remove && options.kind !== "metrics" && sample.some((row) => row.has(EXPORTED)))
      throw new Unrelated(
        "it is part of an export, which cannot be removed; --kind metrics deletes its metrics even so",
      );
    const read: DefinedMetric[] = [];
    return {
      add(row) {
        const earlier = read.map(({ name }) => name);
        if (read.push(readMetric(row, earlier)) > MOST_DEFINED_METRICS)
          throw new Refusal(`it has more than ${MOST_DEFINED_METRICS} metrics, the limit for a store`);
        return undefined;
      },
      save: (writer) => save(writer, read),
      remove: (writer, _onProgress, _listing, force) => remove(writer, read, force),
      warnings: (reader) => warningsOf(reader, read),
    };
  },
};
