import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

/** What version 0.1.0 made of some made-up rows. `make.sh` there says how. */
export const RELEASED = "test/store/fixtures/0.1.0";

const read = (name) => readFileSync(join(RELEASED, name));

/** A `pg_dump` with rows in every table. */
export const DUMP = gunzipSync(read("store.sql.gz")).toString();
export const QUESTIONS = read("questions.graphql").toString();
/** They include predictions of its goal, satisfaction, forecast and recommender models. */
export const ANSWERS = JSON.parse(read("answers.json").toString());
