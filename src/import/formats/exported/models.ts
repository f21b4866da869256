import { MODEL_SCHEMAS, modelFault } from "../../../metrics/model-schemas/model-fault.js";
import { RepriseError } from "../../../runtime/reprise-error.js";
import { InvalidField, LONGEST_LABEL, validText } from "../../../runtime/validation.js";
import { type SavedModel, restoreModels } from "../../../store/models/restore-models.js";
import { jsonIn, isRecord } from "../../containers/flattener.js";
import { tableIntake } from "../../intake/table-intake.js";
import type { Row } from "../../rows/row.js";
import type { Format } from "../format.js";

function readModel(row: Row): SavedModel {
  const version = row.count("model_version") ?? 0;
  if (!Number.isInteger(version) || version < 1 || version >= 2 ** 31)
    throw new InvalidField("model_version", version, "a whole number from 1");
  const content = row.text("content") ?? "";
  if (!isRecord(jsonIn(content))) throw new InvalidField("content", content, "a JSON object");
  const kind = row.id("model_kind");
  const surface = validText("surface", row.text("surface"), LONGEST_LABEL) ?? "";
  const schema = MODEL_SCHEMAS.get(kind);
  if (!schema) throw new InvalidField("model_kind", kind, `one of ${[...MODEL_SCHEMAS.keys()].join(", ")}`);
  const fault = modelFault(schema, surface, JSON.parse(content));
  if (fault)
    throw new RepriseError(
      "BAD_USER_INPUT",
      `content is not a ${kind} model as \`reprise fit\` makes it (${fault}); export it again, or leave it out and refit`,
    );
  return { kind, surface, version, fittedAt: row.requiredTime("fitted_at"), content };
}

/** Fitted models, as `reprise export` writes them. */
export const models: Format = {
  name: "models",
  required: ["model_kind", "model_version", "fitted_at", "content"],
  optional: ["surface"],
  begin: () => tableIntake(readModel, restoreModels),
};
