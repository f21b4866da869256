import { Readable } from "node:stream";
import { isNode, LineCounter, parseDocument, visit, type Document } from "yaml";
import { z } from "zod";
import { parseShape } from "../../runtime/parse-shape.js";
import { quote, RepriseError } from "../../runtime/reprise-error.js";
import { inMebibytes, LIMITS } from "../limits.js";
import { Refusal } from "../refusal.js";
import { isRecord } from "./flattener.js";
import type { RawRow, RawTable } from "./table.js";

/** Those of an export's table of metrics, so that one format reads both. */
const COLUMNS = ["metric_name", "metric_description", "metric_definition"];

const DOCUMENT = z.strictObject({ metrics: z.array(z.unknown()) });
const METRIC = z.strictObject({
  name: z.string(),
  description: z.string().nullish(),
  definition: z.unknown().optional(),
});

interface Fault {
  cause: string;
  /** Where it is in the text. */
  offset?: number;
}

/**
 * A hand-written file of metrics, as a table with a row for each. It is not flattened as other JSON is, which would
 * lose `per: {}` and let a misspelt key pass. JSON is read as the YAML that it also is, so a repeated key is refused.
 */
export async function metricsTable(text: AsyncIterable<string>): Promise<RawTable> {
  const lineCounter = new LineCounter();
  // The failsafe schema keeps every value as it is written, so the version 5.10 is not the number 5.1.
  const document = parseDocument(await wholeOf(text), {
    schema: "failsafe",
    customTags: ["null"],
    merge: true,
    stringKeys: true,
    prettyErrors: false,
    lineCounter,
  });
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const place = (line: number): string => `line ${line}`;
  const fault = strayText(document) ?? syntaxFault(document);
  if (fault) throw new Refusal(`it is not valid JSON or YAML (${fault.cause})`, place(lineAt(fault.offset)));
  const content = contentOf(document);
  const path = Array.isArray(content) ? [] : ["metrics"];
  const rows = metricsIn(content).map((metric, at) => {
    const node = document.getIn([...path, at], true);
    return rowOf(metric, at, lineAt(isNode(node) ? node.range?.[0] : 0));
  });
  return { columns: COLUMNS, batches: Readable.from([rows]), place };
}

async function wholeOf(text: AsyncIterable<string>): Promise<string> {
  let whole = "";
  for await (const chunk of text) {
    whole += chunk;
    if (whole.length > LIMITS.metricsCharacters)
      throw new Refusal(
        `it is over ${inMebibytes(LIMITS.metricsCharacters)}, the limit for a file of metrics; split it`,
      );
  }
  return whole;
}

function syntaxFault({ errors, warnings }: Document): Fault | undefined {
  const fault = errors.at(0) ?? warnings.at(0);
  if (!fault) return undefined;
  return {
    cause: fault.code === "MULTIPLE_DOCS" ? "a second document begins" : fault.message,
    offset: fault.pos[0],
  };
}

/** YAML takes a JavaScript comment or a word processor's quotes as part of a value, which no event would then match. */
function strayText(document: Document): Fault | undefined {
  let fault: Fault | undefined;
  visit(document, {
    Scalar(_, { type, source = "", range }) {
      if (type !== "PLAIN") return;
      if (/^\/[/*]/.test(source)) fault ??= { cause: "a comment begins with #", offset: range?.[0] };
      if (/^[“„‘]/.test(source)) fault ??= { cause: "quotes must be straight", offset: range?.[0] };
    },
  });
  return fault;
}

/** An alias may name no anchor, expand without bound or hold itself. Writing the content as JSON finds the last. */
function contentOf(document: Document): unknown {
  try {
    return JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: LIMITS.yamlAliases })));
  } catch (error) {
    throw new Refusal(`its aliases cannot be expanded (${(error as Error).message.split("\n")[0]})`);
  }
}

function metricsIn(content: unknown): unknown[] {
  try {
    return Array.isArray(content) ? content : parseShape(DOCUMENT, content, "").metrics;
  } catch (error) {
    throw error instanceof RepriseError ? new Refusal(error.message) : error;
  }
}

function rowOf(metric: unknown, at: number, line: number): RawRow {
  try {
    const { name, description, definition } = parseShape(METRIC, metric, "");
    const cells = [name, description ?? "", definition === undefined ? "" : JSON.stringify(definition)];
    return { columns: COLUMNS, cells, position: line };
  } catch (error) {
    if (!(error instanceof RepriseError)) throw error;
    const name = isRecord(metric) && typeof metric.name === "string" ? quote(metric.name) : at + 1;
    return {
      columns: [],
      cells: [JSON.stringify(metric)],
      position: line,
      fault: `metric ${name}: ${error.message}`,
    };
  }
}
