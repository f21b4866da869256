import { z } from "zod";
import { validDefinition } from "../../../metrics/experiments/valid-definition.js";
import { groupBy } from "../../../runtime/collections/group-by.js";
import { RepriseError } from "../../../runtime/reprise-error.js";
import { InvalidField, LONGEST_LABEL, validId, validTime } from "../../../runtime/validation.js";
import { DEFINITION_PARTS } from "../../../store/experiments/compare-definitions.js";
import type { DefinitionVersion } from "../../../store/experiments/definition-history.js";
import type { Definition } from "../../../store/experiments/definition.js";
import { restoreHistory } from "../../../store/experiments/restore-history.js";
import { tableIntake } from "../../intake/table-intake.js";
import type { Row } from "../../rows/row.js";
import type { Format } from "../format.js";

const AMENDMENTS = z.array(z.enum(DEFINITION_PARTS));

interface ExperimentRow {
  name: string;
  number: number;
  version: DefinitionVersion;
}

function readExperiment(row: Row): ExperimentRow {
  const number = row.count("definition_version") ?? 1;
  if (!Number.isInteger(number) || number < 1)
    throw new InvalidField("definition_version", number, "a whole number from 1");
  const definedAt = row.time("defined_at");
  return {
    name: validId("experiment_name", row.text("experiment_name"), LONGEST_LABEL),
    number,
    version: {
      definition: readDefinition(row),
      definedAt: definedAt === null ? null : validTime("defined_at", definedAt),
      amendments: row.text("amendments") ? readJson(row, "amendments", AMENDMENTS, "a list") : [],
    },
  };
}

function readDefinition(row: Row): Definition {
  const json = readJson(row, "experiment_definition", z.unknown(), "a definition");
  try {
    return validDefinition(json);
  } catch (error) {
    if (!(error instanceof RepriseError)) throw error;
    throw new RepriseError(
      "BAD_USER_INPUT",
      `experiment_definition is not one that defineExperiment takes (${error.message}); mend it, or export it again`,
    );
  }
}

function readJson<Value>(row: Row, field: string, schema: z.ZodType<Value>, expected: string): Value {
  const text = row.text(field) ?? "";
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new InvalidField(field, text, `${expected} as \`reprise export\` writes it`);
  }
}

/** Experiments' definitions, a row for each version, as `reprise export` writes them. */
export const experiments: Format = {
  name: "experiments",
  required: ["experiment_name", "experiment_definition"],
  optional: ["definition_version", "defined_at", "amendments"],
  begin: () =>
    tableIntake(readExperiment, async (writer, rows) => {
      const inOrder = rows.toSorted((a, b) => a.number - b.number);
      let stored = 0;
      for (const [name, own] of groupBy(inOrder, (row) => row.name)) {
        const versions = own.map(({ version }) => version);
        stored += await restoreHistory(writer, name, versions);
      }
      return { stored, duplicates: rows.length - stored };
    }),
};
