import { RepriseError } from "../../runtime/reprise-error.js";
import { InvalidField } from "../../runtime/validation.js";

export const LARGEST_BATCH = 10_000;

/** The rows of the list argument `name`, or an error that names the first field at fault: `events[3].msPlayed`. */
export function validBatch<Input, Row>(name: string, inputs: Input[], toRow: (input: Input) => Row): Row[] {
  if (inputs.length > LARGEST_BATCH) {
    const message = `${name} has ${inputs.length} items; the limit is ${LARGEST_BATCH}, so send them in several batches`;
    throw new RepriseError("LIMIT_EXCEEDED", message);
  }
  return inputs.map((input, index) => {
    try {
      return toRow(input);
    } catch (error) {
      if (!(error instanceof InvalidField)) throw error;
      throw new InvalidField(`${name}[${index}].${error.field}`, error.value, error.expected);
    }
  });
}
