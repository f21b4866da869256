import { expect, test } from "@jest/globals";
import { reprise } from "../support/command.js";
import { extendedRow, useImporter } from "./importer.js";
import { zip } from "./zip.js";

const importer = useImporter();

const run = (args, input = "") =>
  reprise(args, { env: { DATABASE_URL: importer.service.database.url }, cwd: importer.folder, input });

test("import prints each file's counts, goes on past a refused one, and imports lists those that went in", async () => {
  importer.write("bad.csv", "user_id,age\nu,old\n");
  importer.write("plays.csv", "user_id,track_id,when,ms_played,device\nu,t,2025-01-01 09:00,5,phone\n");
  const history = zip({
    "history.json": JSON.stringify([
      extendedRow("2022-01-01T00:00:00Z", 5),
      extendedRow("2022-01-01T00:00:00Z", 5, null),
    ]),
    "\x1b[2J.pdf": "",
  });
  expect(
    await run(["import", "bad.csv", "missing.csv", "plays.csv", "-", "--map", "when=timestamp"], history),
  ).toEqual({
    code: 1,
    stdout: `plays.csv (events): 1 read, 1 stored, 0 already present, 0 left out
  events: 1 play
  columns not read: device; to keep one, pass --property COLUMN
standard-input (spotify-extended): 2 read, 1 stored, 0 already present, 1 left out
  1 left out: no track or artist
standard-input/\\u001b[2J.pdf passed over: not a CSV, TSV, JSON, YAML, Parquet or zip file
`,
    stderr: `bad.csv line 2: age is "old"; expected a number
missing.csv: there is no such file
reprise: nothing was stored from bad.csv, missing.csv
`,
  });
  expect((await run(["imports"])).stdout.replace(/^\d\S+Z /gm, "")).toBe(
    `plays.csv --map when=timestamp (events): 1 read, 1 stored, 0 already present, 0 left out
standard-input --map when=timestamp (spotify-extended): 2 read, 1 stored, 0 already present, 1 left out
  1 left out: no track or artist
`,
  );
});

test("imports lists --event and --property as they were typed", async () => {
  importer.write(
    "log.csv",
    "user_id,track_id,timestamp,event,ms_played,os\nu,t,2025-01-01 09:00,Song Played,5,\n",
  );
  const options = ["--event", "Song Played=PLAY", "--event", "ping=", "--property", "os"];
  expect(await run(["import", "log.csv", ...options])).toMatchObject({ code: 0, stderr: "" });
  expect((await run(["imports"])).stdout).toContain(
    "log.csv --event 'Song Played=play' --event ping= --property os (events): 1 read, 1 stored",
  );
});

test.each([
  ["--timezone", "Paris"],
  ["--encoding", "ansi"],
  ["--map", "when"],
  ["--user", " "],
  ["--event", "played"],
  ["--event", "=play"],
  ["--property", " "],
])("a bad %s is refused by name", async (option, value) => {
  expect(await run(["import", "plays.csv", option, value])).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(option),
  });
});
