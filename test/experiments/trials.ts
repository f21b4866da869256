import { saveAssignments } from "../../src/store/experiments/save-assignments.js";
import { range } from "../support/range.js";
import { DAY, HOUR, MONDAY, play } from "../support/rows.js";

export const DEFINE = "mutation ($input: ExperimentInput!) { defineExperiment(input: $input) { name } }";

/** One user's plays at noon on these days after `MONDAY`. */
export function playsOn(userId, days, more = {}) {
  return days.map((day) => play(userId, "t", MONDAY + day * DAY + 12 * HOUR, more));
}

/** Shorthands for the experiments of one service. */
export function trialsOf(service) {
  const experiment = async (name, fields) =>
    (await service.data(`{ experiment(name: "${name}") { ${fields} } }`)).experiment;
  return {
    experiment,
    define: (input) => service.data(DEFINE, { input }),
    readout: async (name, fields, args = "cuped: true") =>
      (await experiment(name, `readout(${args}) { ${fields} }`)).readout,

    /** Assigns `size` users to each variant, with ids such as "b7". `rowOf` gives more of the row of the nth. */
    assign: (name, size, rowOf, variants = ["control", "b"]) => {
      const rows = variants.flatMap((variant) =>
        range(size).map((n) => {
          const { outcomes = {}, ...more } = rowOf(n, variant === "b");
          const row = { experiment: name, userId: variant + n, variant, assignedAt: null };
          return { ...row, outcomes: Object.entries(outcomes), ...more };
        }),
      );
      return service.store.write((writer) => saveAssignments(writer, rows));
    },
  };
}
