import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { unitInName } from "../../src/import/values/duration-unit.js";
import { useImporter } from "./importer.js";
import { zip } from "./zip.js";

const importer = useImporter();

const AT = "2025-05-06T07:08:09.000Z";
const mapOf = (...pairs) => pairs.map((pair) => pair.split("="));

describe("name=value folders are columns", () => {
  const FILES = {
    "event=play/context=New%20%2F%20caf%C3%A9 100%/part.csv": `user_id,track_id,timestamp,ms_played\nu,a,${AT},45000`,
    "event=save/context=__HIVE_DEFAULT_PARTITION__/part.csv": `user_id,track_id,timestamp,ms_played\nu,b,${AT},0`,
    "event=play/context=folder/user_id=007/part.csv": `track_id,timestamp,ms_played,context\nc,${AT},5,own`,
  };
  const STORED = [`007|c|${AT}|0|5|-1|own`, `u|a|${AT}|0|45000|-1|New / café 100%`, `u|b|${AT}|1|-1|-1|`];
  const writeAll = () => Object.entries(FILES).map(([name, text]) => importer.write(`log/${name}`, text));

  test.each([
    ["in a folder", () => (writeAll(), [join(importer.folder, "log")])],
    ["in a zip", () => [importer.write("log.zip", zip(FILES))]],
    ["above files that are named one by one", writeAll],
  ])("%s", async (_, write) => {
    for (const path of write()) await importer.importPath(path);
    expect(await importer.events()).toEqual(STORED);
  });

  test("that become attributes only below the folder that is named", async () => {
    importer.write("date=2025-01-01/country=SE/users.csv", "user_id\nu");
    await importer.importPath(join(importer.folder, "date=2025-01-01"));
    expect(await importer.users()).toEqual([{ id: "u", age: null, attributes: { country: "SE" } }]);
  });
});

describe("--map by position", () => {
  const map = mapOf("1=user_id", "2=track_id", "3=timestamp", "4=ms_played");

  test.each([
    ["with no header", `1,2,${AT},45000`],
    ["with a header of unknown names", `wer,,wann,wann\n1,2,${AT},45000`],
    ["with a title above that header", `Bericht,,,\n\nwer,was,wann,dauer\n1,2,${AT},45000`],
  ])("%s", async (_, text) => {
    expect(await importer.import(text, { map })).toMatchObject({ read: 1, stored: 1 });
    expect(await importer.events()).toEqual([`1|2|${AT}|0|45000|-1|`]);
  });

  test("asks whether a first row that could be either is a header", async () => {
    const options = { map: mapOf("1=user_id", "2=country") };
    expect(await importer.problems("ann,SE\nbob,BR", options)).toEqual([
      expect.stringContaining("--first-row"),
    ]);
    expect(await importer.import("ann,SE\nbob,BR", { ...options, firstRow: "header" })).toMatchObject({
      read: 1,
    });
    expect(await importer.import("ann,SE\nbob,BR", { ...options, firstRow: "data" })).toMatchObject({
      read: 2,
    });
  });
});

test.each(["credits[1].name", "credits.1.name"])("--map reaches into a list by %s", async (path) => {
  const rows = [
    { track: "Song", credits: [{ name: "Label" }, { name: "Band" }], time: AT },
    { track: "Removed", time: AT },
  ];
  expect(await importer.import(rows, { map: [[path, "artist"]] })).toMatchObject({
    leftOut: { "no track or artist": 1 },
  });
  expect(await importer.events()).toEqual([`me|Band - Song|${AT}|0|-1|1|`]);
});

describe("durations in seconds", () => {
  const log = (column, ...durations) =>
    [`user_id,track_id,timestamp,${column}`, ...durations.map((value) => `u,t,${AT},${value}`)].join("\n");
  const map = mapOf("heard=ms_played");

  test.each([
    ["events", log("heard", "187.25"), map],
    ["plays", `artist,track,date,heard\nBand,Song,${AT},187.25`, map],
    ["spotify-extended", `artist,track,ts,heard\nBand,Song,${AT},187.25`, map],
    ["spotify-account", `artist,track,endTime,heard\nBand,Song,${AT},187.25`, map],
  ])("are questioned in one row of %s, and can be declared", async (kind, text, map) => {
    expect(await importer.problems(text, { map })).toContainEqual(
      expect.stringContaining('the durations in "heard" look like seconds'),
    );
    expect(await importer.import(text, { map, durationUnit: "seconds" })).toMatchObject({ kind });
    expect(await importer.rows("select ms_played from events")).toEqual([{ ms_played: 187_250 }]);
  });

  test("are questioned despite a few long ones, unless they are declared to be milliseconds", async () => {
    const text = log("heard", 40_000, ...Array.from({ length: 999 }, (_, at) => at));
    expect(await importer.problems(text, { map })).toEqual([expect.stringContaining("--duration-unit")]);
    expect(await importer.import(text, { map, durationUnit: "milliseconds" })).toMatchObject({
      stored: 1000,
    });
  });

  test("are judged on the whole file, which may begin with its skips", async () => {
    const text = log("heard", ...Array.from({ length: 1000 }, (_, at) => (at < 500 ? at : at * 100)));
    expect(await importer.import(text, { map })).toMatchObject({ stored: 1000 });
  });

  test.each([
    ["seconds_played", "seconds"],
    ["STREAMS_SEC", "seconds"],
    ["duration_s", "seconds"],
    ["minutesPlayed", "minutes"],
  ])("are questioned whatever their sizes under the name %s", async (column, unit) => {
    expect(await importer.problems(log(column, 20, 5000), { map: [[column, "ms_played"]] })).toEqual([
      expect.stringContaining(`"${column}" names ${unit}`),
    ]);
  });

  test("get a warning where the column's own name says milliseconds", async () => {
    const [{ warnings }] = await importer.importPath(importer.write("file", log("ms_played", 187, 4)));
    expect(warnings).toEqual([expect.stringContaining("look like seconds (the longest is 187)")]);
  });
});

describe("equal plays with a date and no time are all kept, and a second import adds none", () => {
  test.each(["2025-01-31", "31.01.2025", "2025-01-31 00:00:00", "1738281600"])("%s", async (date) => {
    const rows = [...Array(5).fill(`u,t,${date},true`), `u,t,${date},false`];
    const text = (lines) => ["user_id,track_id,timestamp,listened", ...lines].join("\n");
    expect(await importer.import(text(rows))).toMatchObject({ read: 6, stored: 6, present: 0 });
    expect(await importer.import(text(rows.toReversed()))).toMatchObject({ stored: 0, present: 6 });
    expect((await importer.events()).at(-1)).toBe("u|t|2025-01-31T00:00:00.004Z|0|-1|1|");
  });

  test("among thousands of others", async () => {
    const rows = Array.from(
      { length: 9000 },
      (_, at) => `u${at % 30},t${at % 100},2025-01-0${1 + (Math.floor(at / 300) % 9)},true`,
    );
    await importer.import(["user_id,track_id,timestamp,listened", ...rows].join("\n"));
    // 2,700 different rows, of which the first 900 come a fourth time.
    expect(
      await importer.rows(
        "select extract(milliseconds from at)::int as ms, count(*) from events group by 1 order by 1",
      ),
    ).toEqual([2700, 2700, 2700, 900].map((count, ms) => ({ ms, count })));
  });

  test("however their other values are spelled", async () => {
    const rows = ["play,45000,true", "PLAY,45000.0,1", ",45000,TRUE"].map((rest) => `u,t,2025-01-31,${rest}`);
    expect(
      await importer.import(["user_id,track_id,timestamp,event,ms_played,listened", ...rows].join("\n")),
    ).toMatchObject({ stored: 3 });
  });

  test("among scrobbles too", async () => {
    const text = `artist,track,date\n${"Band,Song,2025-01-31\n".repeat(3)}`;
    expect(await importer.import(text)).toMatchObject({ stored: 3 });
    expect(await importer.import(text)).toMatchObject({ stored: 0, present: 3 });
  });
});

test("a header with one name is not taken for a title, with the rows below it", async () => {
  const options = {
    firstRow: "header",
    map: [
      ["1", "user_id"],
      ["2", "age"],
    ],
  };
  expect(await importer.import("id,\nann,\nbob,\ncy,30\ndi,31", options)).toMatchObject({ stored: 4 });
});

test("one person's file that names them is not given to the default user", async () => {
  const file = `username,artist,track,timestamp,ms_played\nann,Band,Song,${AT},45000`;
  expect(await importer.problems(file)).toEqual([expect.stringContaining("--map username=user_id")]);
  expect(await importer.import(file, { user: "ann" })).toMatchObject({ stored: 1 });
});

test.each([
  ["listenmsec", "milliseconds"],
  ["LISTEN_SECS", "seconds"],
  ["played_microseconds", undefined],
  ["play_usec", undefined],
])("the column %s names the unit %s", (column, unit) => {
  expect(unitInName(column)).toBe(unit);
});
