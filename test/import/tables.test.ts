import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { useImporter } from "./importer.js";

const importer = useImporter();

const HEADER = "user_id,track_id,timestamp,ms_played\n";
const CLEAN = `user_id,track_id,timestamp,event,ms_played,listened,context
007,été,2025-01-31T10:00:00Z,play,31000,,radio
7,été,2025-01-31T11:00:00Z,play,,false,
7,b,2025-01-31T12:00:00Z,playlist_add,,,radio
`;
const STORED = [
  "007|été|2025-01-31T10:00:00.000Z|0|31000|-1|radio",
  "7|été|2025-01-31T11:00:00.000Z|0|-1|0|",
  "7|b|2025-01-31T12:00:00.000Z|2|-1|-1|radio",
];
const eachLine = (change) => CLEAN.trim().split("\n").map(change).join("\n");

describe("a table as people save it gives the same store as the clean one", () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      "semicolons and decimal commas": CLEAN.replaceAll(",", ";").replace("31000", "31000,0"),
      tabs: CLEAN.replaceAll(",", "\t"),
      "a byte-order mark and CRLF": `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`,
      "mixed line ends": CLEAN.replace("\n", "\r").replace("\n", "\r\n"),
      "empty rows": CLEAN.replaceAll("\n", "\n\n,,,,,,\n  \n"),
      "a title above the header": `sep=,\nPlays, January\nUser ID,all\n\n${CLEAN}`,
      "other letter case": CLEAN.replace("user_id,track_id", "User ID,TRACK-ID ")
        .replace("playlist_add", "Playlist Add")
        .replace("false", "FALSE"),
      "numbers as pandas writes them": CLEAN.replace("31000,", "31000.0,NaN").replace("false", "0.0"),
      "an unnamed index column": eachLine((line, at) => `${at === 0 ? "" : at},${line}`),
      "a trailing separator": eachLine((line) => `${line},`),
      "quotes after a space": eachLine((line) => `"${line.replaceAll(",", '", "')}"`),
      "the header again": CLEAN.replace("\n7,b", `\n${CLEAN.split("\n")[0]}\n7,b`),
      "other spellings of dates": CLEAN.replace("2025-01-31T10:00:00Z", "31.01.2025 10:00").replace(
        "2025-01-31T11:00:00Z",
        "1738321200",
      ),
      "accents as separate characters": CLEAN.normalize("NFD"),
      "a duration of 0 on an event that is no play": CLEAN.replace("playlist_add,", "playlist_add,0"),
    }),
  )("%s", async (_, text) => {
    expect(await importer.import(text)).toMatchObject({ kind: "events", read: 3, stored: 3, leftOut: {} });
    expect(await importer.events()).toEqual(STORED);
  });
});

test("any ids that a CSV writer quotes come back as they were", async () => {
  const id = fc
    .string({ unit: fc.constantFrom(...'ab ,;\t"\n\\=é🎵'), maxLength: 8 })
    .map((text) => `x${text}x`);
  const property = fc.asyncProperty(
    fc.uniqueArray(id, { minLength: 1 }),
    fc.constantFrom(",", ";", "\t"),
    async (ids, delimiter) => {
      await importer.empty();
      await importer.import(stringify([["track_id", "title"], ...ids.map((id) => [id, id])], { delimiter }));
      expect(new Set(await importer.tracks())).toEqual(new Set(ids.map((id) => ({ id, title: id }))));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("importing a file again changes nothing, and its counts add up", async () => {
  expect(await importer.import(CLEAN + CLEAN.split("\n")[1])).toMatchObject({
    read: 4,
    stored: 3,
    present: 1,
  });
  expect(await importer.import(CLEAN)).toMatchObject({ read: 3, stored: 0, present: 3 });
  expect(await importer.events()).toEqual(STORED);
});

describe("an invalid row", () => {
  test("refuses its file with the line, the column and the value as they are written", async () => {
    const text = `Title\nUser ID,track_id,when,Ms Played\n"two\nlines",t,2025-01-01,1\n\nu,t,2025-01-01,3:20\nu,t,2025-01-01,-5.0\n,t,2025-01-01,1\nu,t,2999-01-01,1\nu,t,2025-01-01,\nu,t\0,2025-01-01,1\nu,t\n`;
    expect(await importer.problems(text, { map: [["When", "timestamp"]] })).toEqual([
      'file line 6: Ms Played is "3:20"; expected a number',
      'file line 7: Ms Played is "-5.0"; expected a whole number of milliseconds from 0 to 2147483647',
      "file line 8: User ID is empty; expected some text",
      'file line 9: when is "2999-01-01"; expected a time from 1970 to a day from now',
      "file line 10: Ms Played is empty; expected a play to have it, or listened",
      'file line 11: track_id is "t\\u0000"; expected text with no NUL character or lone surrogate',
      'file line 12: expected 4 values but found 2, in "u,t"',
    ]);
    expect([await importer.events(), await importer.users(), await importer.tracks()]).toEqual([[], [], []]);
  });

  test("is placed rightly far into a file, and only the first twenty are shown", async () => {
    const problems = await importer.problems(
      HEADER + '"u\r\n1",t,2025-01-01,1\r\n'.repeat(20_000) + "u,t,never,1\n".repeat(30),
    );
    expect(problems.map((problem) => Number(/line (\d+)/.exec(problem)[1]))).toEqual(
      Array.from({ length: 20 }, (_, at) => 40_002 + at),
    );
  });

  test("with --skip-invalid goes to a file that can be mended and imported", async () => {
    const options = { skipInvalid: true, rejects: importer.folder };
    const counts = await importer.import("user_id,age\na,30\n=1+1,old\n", options, "users.csv");
    expect(counts).toMatchObject({ read: 2, stored: 1, leftOut: { invalid: 1 } });
    const rejects = readFileSync(join(importer.folder, "users.csv.rejects.jsonl"), "utf8");
    expect(JSON.parse(rejects)).toEqual({
      user_id: "=1+1",
      age: "old",
      _rejected: expect.stringContaining('line 3: age is "old"'),
    });

    await importer.import(rejects.replace('"old"', "70"));
    expect(await importer.users()).toEqual([
      { id: "=1+1", age: 70, attributes: {} },
      { id: "a", age: 30, attributes: {} },
    ]);
  });

  test("is not what an ambiguous value is: --skip-invalid does not drop that", async () => {
    const options = { skipInvalid: true, rejects: importer.folder };
    expect(await importer.problems(`${HEADER}u,t,never,1\nu,t,03/04/2025,1\n`, options)).toEqual([
      'file line 3: timestamp is "03/04/2025"; expected --date-order dmy or --date-order mdy, as it can be read in two ways',
    ]);
    expect(existsSync(join(importer.folder, "file.rejects.jsonl"))).toBe(false);
  });
});

test.each([
  [
    "events with a misnamed time",
    "user_id,track_id,played,ms_played\n",
    "looks like events but has no timestamp column",
  ],
  [
    "events with a misnamed user",
    "who,track_id,timestamp\n",
    "name it with --map COLUMN=user_id, or pass --kind tracks",
  ],
  [
    "events that would pass for assignments",
    "user_id,track_id,played,ms_played,experiment,variant\n",
    "looks like events",
  ],
  ["plays with no duration", "user_id,track_id,timestamp,secs\nu,t,2025-01-01,5\n", "--map COLUMN=ms_played"],
  ["a column twice", "user_id,age,AGE\nu,1,2\n", 'the columns "age" and "AGE" are both age'],
  ["unknown columns", "a,b\n1,2\n", 'its columns fit no kind of file: "a", "b"'],
  ["daily totals", "msno,date,num_25,num_100\nu,20170301,1,2\n", "daily totals"],
  ["an empty file", "", "it is empty"],
  ["an id that a spreadsheet rounded", "user_id\n1.23457E+11\n", "which a spreadsheet has rounded"],
  [
    "thousands that may be decimals",
    `${HEADER}u,t,2025-01-01,20.000\n`,
    "--decimal point or --decimal comma",
  ],
  ["a row of totals", "user_id,plays\nu,1\nTotal,1\n", "line 3: it looks like a row of totals"],
  [
    "a stray quote",
    'user_id,city\nu,"A" B\nv,"C"\n',
    "line 2: a quoted value goes on after its closing quote",
  ],
  ["an unclosed quote", 'user_id,city\nu,"A\nv,C\n', "line 2: a quoted value has no closing quote"],
  ["a feature out of range", "track_id,energy\nt,64\n", 'energy is "64"; expected 0 to 1'],
  ["an id past the limit", `user_id\n${"x".repeat(801)}\n`, "expected at most 800 characters"],
  [
    "a row past the limit",
    `user_id,note\nu,${"x".repeat(2 ** 20)}\n`,
    "line 2: the row is longer than 1 MiB",
  ],
])("%s is refused with its cause", async (_, text, cause) => {
  expect(await importer.problems(text)).toEqual([expect.stringContaining(cause)]);
});

test("the longest id is stored even if it will not compress", async () => {
  const id = Array.from({ length: 800 }, (_, at) =>
    String.fromCharCode(0x4e00 + ((at * 7919) % 20_000)),
  ).join("");
  expect(await importer.import(`${HEADER}${id},${id},2025-01-01,1`)).toMatchObject({ stored: 1 });
});

test("bytes that are not valid in the encoding are refused, and --encoding names another", async () => {
  const windows = Buffer.from("user_id\nZo\xe9\x92s\n", "latin1");
  expect(await importer.problems(windows)).toEqual([
    expect.stringContaining("not valid utf-8; name its encoding with --encoding"),
  ]);
  await importer.import(windows, { encoding: "windows-1252" });
  await importer.import(Buffer.from("\ufeffuser_id\r\n\u010a\r\n", "utf16le"), { encoding: "utf-16le" });
  expect((await importer.users()).map(({ id }) => id)).toEqual(["Zoé’s", "\u010a"]);
});

test("a later users or tracks row updates the columns that it has", async () => {
  await importer.import("user_id,age,Home Town,plan\nu,30,NA,free\nv,NA,,\n");
  await importer.import("user_id,PLAN,attributes.age\nu,,Unknown\n");
  expect(await importer.users()).toEqual([
    { id: "u", age: 30, attributes: { home_town: "NA", age: "Unknown" } },
    { id: "v", age: null, attributes: {} },
  ]);
  await importer.import("track_id;title;release_date;energy;label\nt;One;1999;0,25;Indie\n");
  await importer.import("track_id,title\nt,Two\n");
  expect(await importer.tracks()).toEqual([
    { id: "t", title: "Two", release_date: "1999-01-01", energy: 0.25, label: "Indie" },
  ]);
});

test("a table of users longer than is saved at once is stored whole, and its later rows still win", async () => {
  const rows = Array.from({ length: 100_000 }, (_, at) => `u${at % 2},${at % 100}\n`);
  expect(
    await importer.import(`user_id,age\n${rows.join("")}u0,7\nlast,1\n`, { kind: "users" }),
  ).toMatchObject({
    read: 100_002,
    stored: 3,
    present: 99_999,
  });
  expect((await importer.users()).map(({ id, age }) => `${id} ${age}`)).toEqual(["last 1", "u0 7", "u1 99"]);
});

test("a lone file with --experiment is not taken for users when it lacks a variant", async () => {
  expect(await importer.problems("user_id,version\nu,b\n", { experiment: "gate" })).toEqual([
    expect.stringContaining("--map COLUMN=variant"),
  ]);
});

test("--kind takes a table that nearly fits another kind", async () => {
  await importer.import("user_id,track_id\nu,favourite\n", { kind: "users" });
  expect(await importer.users()).toEqual([{ id: "u", age: null, attributes: { track_id: "favourite" } }]);
});

test("a dry run gives the counts of a real one, and changes nothing", async () => {
  await importer.import(CLEAN.split("\n").slice(0, 2).join("\n"));
  expect(await importer.import(CLEAN, { dryRun: true })).toMatchObject({ read: 3, stored: 2, present: 1 });
  expect(await importer.events()).toEqual(STORED.slice(0, 1));
  expect([(await importer.users()).length, (await importer.rows("select from imports")).length]).toEqual([
    1, 1,
  ]);
});

test("--remove takes out what went in under the wrong time zone, and nothing else", async () => {
  const text = `${HEADER}u,t,2025-07-01 12:00:00,1\nu,t,2025-01-01 12:00:00,1\n`;
  await importer.import(text, { timezone: "America/New_York" });
  await importer.import(text, { timezone: "Europe/Paris" });
  await expect(importer.import(text, { remove: true })).rejects.toThrow("has no import of this file");
  expect(await importer.import(text, { remove: true, timezone: "America/New_York" })).toMatchObject({
    stored: 2,
  });
  expect(await importer.events()).toEqual([
    "u|t|2025-01-01T11:00:00.000Z|0|1|-1|",
    "u|t|2025-07-01T10:00:00.000Z|0|1|-1|",
  ]);
  expect(await importer.problems("user_id\nu\n", { remove: true })).toEqual([
    "file: it holds users, and --remove takes out only events and metrics",
  ]);
});
