import { validText } from "../../runtime/validation.js";
import { restorePredictions, type PredictionRow } from "../../store/concerts/restore-predictions.js";
import type { Format } from "../format.js";
import type { Row } from "../row.js";
import { concertIntake } from "./concert-intake.js";

function readPrediction(row: Row): PredictionRow {
  return {
    userId: row.id("user_id"),
    trackId: row.id("track_id"),
    rank: row.number("predicted_rank"),
    group: validText("group", row.text("group")),
  };
}

/** A row for each visitor and song. A visitor without a taste profile has no ranks. */
export const concertPredictions: Format = {
  name: "predictions",
  required: ["concert", "user_id", "track_id", "predicted_rank"],
  optional: ["group"],
  begin: () => concertIntake(readPrediction, restorePredictions),
};
