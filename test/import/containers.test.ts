import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { JsonSplitter } from "../../src/import/containers/json-splitter.js";
import { useImporter } from "./importer.js";
import { zip } from "./zip.js";

const importer = useImporter();

const CSV =
  "user_id,track_id,timestamp,ms_played,context\n9007199254740993,t,2025-01-01T00:00:00.5Z,1,\nu,t,1735693200,2,radio\n";
const RECORDS = [
  '{"user_id": 9007199254740993, "track_id": "t", "timestamp": "2025-01-01T00:00:00.5Z", "ms_played": 1}',
  '{"context": "radio", "userId": "u", "trackId": "t", "timestamp": 1735693200, "msPlayed": 2}',
];
const STORED = [
  "9007199254740993|t|2025-01-01T00:00:00.500Z|0|1|-1|",
  "u|t|2025-01-01T01:00:00.000Z|0|2|-1|radio",
];
const SELECT = `from (values ('9007199254740993', 't', timestamptz '2025-01-01 00:00:00.5Z', 1::bigint, null),
  ('u', 't', timestamptz '2025-01-01 01:00:00Z', 2, 'radio')) as e (user_id, track_id, timestamp, ms_played, context)`;

describe("every container gives the same events, whatever the file is called", () => {
  test.each(
    Object.entries({
      "a JSON array": () => `[${RECORDS.join(",")}]`,
      "JSON Lines": () => RECORDS.join("\r\n"),
      gzip: () => gzipSync(CSV),
      "a gzip in a zip in a zip": () => zip({ "inner.zip": zip({ "a/plays.csv.gz": gzipSync(CSV) }) }),
      "a zip with an entry for its root": () => zip({ "/": "", "/plays.csv": CSV }),
      Parquet: async () => readFileSync(await importer.parquet(SELECT)),
      "Parquet with Zstandard, in a zip": async () =>
        zip({ "p.parquet": readFileSync(await importer.parquet(SELECT, ", compression zstd")) }),
    }),
  )("%s", async (_, content) => {
    await importer.import(await content());
    expect(await importer.events()).toEqual(STORED);
  });
});

test("Parquet is read across its row groups, and --timezone applies to its times that have no zone", async () => {
  const select =
    "select 'u' as user_id, 't' as track_id, timestamp '2025-01-01 09:00' as timestamp, range as ms_played from range(5000)";
  const [{ parts }] = await importer.importPath(await importer.parquet(select, ", row_group_size 2048"), {
    timezone: "Asia/Tokyo",
  });
  expect(parts).toMatchObject([{ read: 5000, stored: 5000 }]);
  expect((await importer.events()).at(-1)).toBe("u|t|2025-01-01T00:00:00.000Z|0|4999|-1|");
});

test("Parquet's decimals and 64-bit numbers are exact, at any depth", async () => {
  const select = `select 12345678901234567890123::decimal(38, 0) + range as user_id, 9007199254740993::decimal(18, 0) as account,
    -0.050::decimal(6, 3) as balance, 18446744073709551615::ubigint as device,
    {'ids': [9007199254740993.5::decimal(20, 1)]} as card, '{"id": 9007199254740993}'::json as more from range(2)`;
  await importer.importPath(await importer.parquet(select));
  const attributes = {
    account: "9007199254740993",
    balance: "-0.05",
    device: "18446744073709551615",
    "card.ids": '["9007199254740993.5"]',
    "more.id": "9007199254740993",
  };
  expect(await importer.users()).toEqual([
    { id: "12345678901234567890123", age: null, attributes },
    { id: "12345678901234567890124", age: null, attributes },
  ]);
});

test("Parquet's unused columns do no harm, whatever their type, and a binary id is kept in hexadecimal", async () => {
  const select = `select '\\xFF\\x01'::blob as user_id, 'plain'::blob as track_id, '2025-01-01' as timestamp, 40000 as ms_played,
    '\\xC3\\x28'::blob as signature, interval 3 days as trial, 'infinity'::timestamp as valid_until`;
  await importer.importPath(await importer.parquet(select));
  expect(await importer.events()).toEqual(["\\xff01|plain|2025-01-01T00:00:00.000Z|0|40000|-1|"]);
});

describe("a row of JSON Lines that is cut off is one invalid row", () => {
  const ROW = Buffer.from('{"user_id": "é\\"x", "track_id": "t", "tags": [{"a": 1}], "ms_played": 7}');
  const [first, second] = RECORDS;

  test.each(
    Object.entries({
      "the last, within a text": `${first}\n${second}\n${ROW.subarray(0, 6)}`,
      "the last, within a character": Buffer.concat([
        Buffer.from(`${first}\n${second}\n`),
        ROW.subarray(0, 14),
      ]),
      "in the middle, after a backslash": `${first}\n${ROW.subarray(0, 16)}\n${second}\n`,
      "in the middle, within a list": `${first}\n${ROW.subarray(0, 47)}\n${second}\n`,
      "in the middle, at its front": `${first}\n${ROW.subarray(25)}\n${second}\n`,
      "the first": `${ROW.subarray(0, 30)}\n${first}\n${second}`,
    }),
  )("%s", async (_, content) => {
    expect(await importer.problems(content)).toEqual([expect.stringContaining("it is not valid JSON")]);
    const counts = await importer.import(content, { skipInvalid: true, rejects: importer.folder });
    expect(counts).toMatchObject({ read: 3, stored: 2, leftOut: { invalid: 1 } });
    expect(await importer.events()).toEqual(STORED);
  });
});

test("JSON cut anywhere into chunks gives the records that JSON.parse finds", () => {
  const records = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })));
  const property = fc.property(records, fc.integer({ min: 1, max: 30 }), fc.nat(2), (given, size, indent) => {
    const text = JSON.stringify(given, null, indent);
    const splitter = new JsonSplitter();
    const found = [];
    for (let at = 0; at < text.length; at += size) found.push(...splitter.push(text.slice(at, at + size)));
    splitter.end();
    expect(found.map((record) => JSON.parse(record.text))).toEqual(JSON.parse(text));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

describe("a zip or a folder as a service sends it", () => {
  const FILES = {
    "data/plays.csv": CSV,
    "data/._plays.csv": "\0\x05",
    "Read Me.pdf": "%PDF",
    "payments.csv": Buffer.from("date,amount\n2025-01-01,\xa39\n", "latin1"),
    "searches.json": '[{"query": "x"}, 7]',
    "user.json": '{"user_id": 1, "username": "secret-name"}',
  };
  const UNRELATED = ["Read Me.pdf", "data/._plays.csv", "payments.csv", "searches.json", "user.json"];

  test.each([
    ["zip", () => importer.write("sent", zip(FILES))],
    [
      "folder",
      () => (
        Object.entries(FILES).map(([name, text]) => importer.write(`sent/${name}`, text)),
        join(importer.folder, "sent")
      ),
    ],
  ])("has the unrelated files of a %s listed and passed over", async (_, write) => {
    const reports = await importer.importPath(write());
    expect(reports.flatMap(({ problems }) => problems)).toEqual([]);
    expect(reports.flatMap(({ passedOver }) => passedOver.map(({ file }) => file))).toEqual(
      UNRELATED.map((name) => `sent/${name}`),
    );
    expect(await importer.events()).toEqual(STORED);
    expect(await importer.users()).toHaveLength(2);
  });

  test("stores nothing of a zip in which one file is at fault", async () => {
    expect(await importer.problems(zip({ "1.csv": CSV, "2.csv": "user_id,track_id,when\n" }))).toEqual([
      expect.stringContaining("file/2.csv: it looks like events"),
    ]);
    expect(await importer.events()).toEqual([]);
  });
});

function withWrongChecksum(bytes) {
  bytes[bytes.indexOf("PK\x01\x02") + 16] ^= 1;
  return bytes;
}

test.each([
  ["a JSON array cut short", () => `[${RECORDS.join(",\n")}`, "line 2: the JSON array never ends"],
  ["a JSON record cut short", () => RECORDS.join("\n").slice(0, -5), "line 2: it is not valid JSON"],
  ["a JSON document cut short", () => '{\n "tracks": [\n', "line 1: this JSON record never ends"],
  ["invalid JSON", () => RECORDS.join("\n").replace(": 2}", ": NaN}"), "line 2: it is not valid JSON"],
  [
    "a lone surrogate",
    () => `[${RECORDS.join().replace("radio", "\\ud83c")}]`,
    'line 1, record 2: context is "\\ud83c"; expected text with no',
  ],
  ["JSON nested too deep", () => `{"user_id": ${"[".repeat(100_000)}`, "nested more than 64 deep"],
  ["a gzip cut short", () => gzipSync(CSV).subarray(0, -9), "the gzip is damaged or cut short"],
  ["a zip cut short", () => zip({ "a.csv": CSV }).subarray(0, -9), "the zip is damaged or cut short"],
  ["a zip with a wrong checksum", () => withWrongChecksum(zip({ "a.csv": CSV })), "wrong checksum"],
  ["a zip in Deflate64", () => zip({ "a.csv": CSV }, 9), "file: it is compressed with Deflate64, which"],
  ["a zip of nothing useful", () => zip({ "a.pdf": "" }), "it holds no file that Reprise can import"],
  ["a workbook", () => zip({ "xl/workbook.xml": "" }), "save the sheet as CSV"],
  ["Parquet cut short", () => "PAR1 and no more", "the Parquet is damaged or cut short"],
  [
    "a zip that expands too far",
    () => zip({ "a.csv": Buffer.alloc(65 * 2 ** 20) }),
    "it expands past 64 MiB",
  ],
  [
    "a gzip that expands too far",
    () => gzipSync(`user_id\n${`${" ".repeat(1023)}\n`.repeat(65 * 1024)}`),
    "it expands past 64 MiB",
  ],
  [
    "archives nested too deep",
    () => [1, 2, 3, 4, 5].reduce((bytes) => gzipSync(bytes), CSV),
    "nested more than 4 deep",
  ],
])("%s is refused with its cause", async (_, content, cause) => {
  expect(await importer.problems(content())).toEqual([expect.stringContaining(cause)]);
  expect(await importer.users()).toEqual([]);
});
