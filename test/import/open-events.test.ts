import { readFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { storedEvents } from "../support/stored-events.js";
import { accountRow, useImporter } from "./importer.js";
import { zip } from "./zip.js";

const importer = useImporter();

const AT = "2025-05-06T07:08:09.000Z";
const TIME = Date.parse(AT);
const pairs = (...texts) => texts.map((text) => text.split("="));
const byTimeAndName = (a, b) =>
  a.timestamp - b.timestamp || a.name.localeCompare(b.name, "en") || a.msPlayed - b.msPlayed;

const withValues = (event) =>
  Object.fromEntries(
    Object.entries(event).filter(([, value]) => value !== null && JSON.stringify(value) !== "{}"),
  );

/** Imports a file into an empty store. Gives its report, and the stored events with only the fields that hold a value. */
async function read(content, options = {}) {
  await importer.empty();
  const [{ parts, problems, warnings = [], passedOver }] = await importer.importPath(
    importer.write("file", content),
    options,
  );
  const events = (await storedEvents(importer.service.store)).map(withValues);
  return { ...parts[0], events: events.sort(byTimeAndName), problems, warnings, passedOver };
}

const namesIn = async (content, options = {}) =>
  (await read(content, options)).events.map(({ name }) => name);

describe("names, values, ids and properties are read alike", () => {
  const CSV = `user_id,track_id,timestamp,event,ms_played,event_id,value,properties.platform,properties.version
u,t,${AT},play,45000,e1,,ios,5.0b
u,t,${AT},Playlist Add,0,,,,
u,,${AT},Order Paid,,007,9.5,web,
`;
  const COMMON = { user_id: "u", timestamp: AT };
  const RECORDS = [
    {
      ...COMMON,
      track_id: "t",
      ms_played: 45_000,
      event_id: "e1",
      properties: { platform: "ios", version: "5.0b" },
    },
    { ...COMMON, track_id: "t", event: "PLAYLIST_ADD", properties: null },
    {
      ...COMMON,
      event: "Order Paid",
      event_id: "007",
      value: 9.5,
      properties: { platform: "web", version: null },
    },
  ];
  const lines = RECORDS.map((record) => JSON.stringify(record)).join("\n");
  const parquetOf = async (select) => readFileSync(await importer.parquet(select));
  const fromLines = () => `from read_json('${importer.write("log.jsonl", lines)}')`;

  test.each([
    ["from CSV", () => CSV],
    ["from TSV", () => CSV.replaceAll(",", "\t")],
    ["with decimal commas", () => CSV.replaceAll(",", ";").replace("9.5", "9,5")],
    ["under a header in capitals", () => CSV.replace(/.*/, (header) => header.toUpperCase())],
    ["with NA for what is missing", () => CSV.replace("u,,", "u,NA,").replace("0,,,", "0,NA,NA,")],
    ["from JSON", () => RECORDS],
    ["from JSON Lines", () => lines],
    ["from a Parquet struct", () => parquetOf(fromLines())],
    [
      "from a Parquet map",
      () => parquetOf(`select * replace (properties::json::map(text, text) as properties) ${fromLines()}`),
    ],
    [
      "from a column of JSON text",
      () =>
        CSV.replace(".platform,properties.version", "")
          .replace("ios,5.0b", '"{""platform"": ""ios"", ""version"": ""5.0b""}"')
          .replace(",,,,", ",,,")
          .replace("web,", '"{""platform"": ""web""}"'),
    ],
  ])("%s", async (_, content) => {
    const common = { userId: "u", timestamp: TIME };
    const { events, notes, problems, warnings } = await read(await content());
    expect({ events, notes, problems, warnings }).toEqual({
      events: [
        { ...common, name: "Order Paid", id: "007", value: 9.5, properties: { platform: "web" } },
        {
          ...common,
          trackId: "t",
          name: "play",
          msPlayed: 45_000,
          id: "e1",
          properties: { platform: "ios", version: "5.0b" },
        },
        { ...common, trackId: "t", name: "playlist_add" },
      ],
      notes: ["events: 1 Order Paid, 1 play, 1 playlist_add", "properties: platform, version"],
      problems: [],
      warnings: [],
    });
  });
});

test.each([
  ["Event", "x".repeat(201), "at most 200 characters"],
  ["Event ID", "x".repeat(801), "at most 800 characters"],
  ["Event ID", "1.23457E+11", "the whole id, which a spreadsheet has rounded"],
  ["Value", "high", "a number"],
  ["Value", "1e101", "a number within ±1e100"],
  ["properties.url", "x".repeat(501), "at most 500 characters"],
  ["properties", "[1]", "a JSON object of at most 100 names and values"],
])("an invalid %s is refused under that name (%#)", async (column, value, expected) => {
  const { problems } = await read(`user_id,track_id,timestamp,listened,${column}\nu,t,${AT},true,${value}`);
  expect(problems).toEqual([expect.stringMatching(`^file line 2: ${column} is .*; expected ${expected}$`)]);
});

test("a known name needs a track, whatever other rows do", async () => {
  const { problems } = await read(`user_id,track_id,timestamp,event\nu,,${AT},purchase\nu,,${AT},save`);
  expect(problems).toEqual(["file line 3: track_id is empty; expected some text"]);
});

describe("--property", () => {
  const LOG = `user_id,track_id,timestamp,listened,App Version,ip\nu,t,${AT},true,5.0,192.0.2.1`;

  test("keeps a column under the name that is typed, and the others are only listed", async () => {
    expect(await read(LOG, { property: ["app_version"] })).toMatchObject({
      events: [{ properties: { app_version: "5.0" } }],
      notes: [
        "events: 1 play",
        "properties: app_version",
        "columns not read: ip; to keep one, pass --property COLUMN",
      ],
    });
    expect((await read(LOG)).events[0].properties).toBeUndefined();
  });

  test("is not needed by a column that --map makes a property", async () => {
    const { events } = await read(LOG, { map: pairs("App Version=properties.build") });
    expect(events[0].properties).toEqual({ build: "5.0" });
  });

  test.each([
    ["os", 'file: it has no column "os", which --property names'],
    ["listened", expect.stringContaining("pass --map listened=properties.listened")],
  ])("%s is refused", async (column, problem) => {
    expect((await read(LOG, { property: [column] })).problems).toEqual([problem]);
  });

  test("finds a key that only a late record has, and refuses one that none has", async () => {
    const record = { user_id: "u", timestamp: AT, event: "visit" };
    const records = [...Array(5000).fill(record), { ...record, device: { os: "ios" } }];
    expect((await read(records, { property: ["device.os"] })).events[0].properties).toEqual({
      "device.os": "ios",
    });
    expect((await read(records, { property: ["os"] })).problems).toEqual([
      expect.stringContaining('no column "os"'),
    ]);
  });

  test("leaves a table of users alone, and says that it does not apply to a service's export", async () => {
    const options = { property: ["platform"] };
    await importer.import("user_id,platform,properties.Plan\nu,ios,free", options);
    expect((await importer.users())[0].attributes).toEqual({ platform: "ios", "properties.plan": "free" });
    expect((await read([accountRow("2022-01-01 10:00", 45_000)], options)).warnings).toEqual([
      "file: --event and --property do not apply to spotify-account",
    ]);
  });
});

describe("a name of one's own whose rows have durations", () => {
  const LOG = `user_id,track_id,timestamp,event,ms_played
u,t,${AT},impression,0
u,t,${AT},Track Played,
u,t,${AT},Track Played,45000`;
  const TIMED = LOG.replace("Played,\n", "Played,5000\n");

  test("is refused by a message that names both ways on", async () => {
    expect((await read(LOG)).problems).toEqual([
      `file: its events named "Track Played" have durations, so they may be plays. ` +
        "To store them as plays, pass --event 'Track Played=play'. " +
        "To keep the name and drop the durations, pass --event 'Track Played=Track Played'",
    ]);
  });

  test("is a play once it is mapped, in any spelling", async () => {
    expect((await read(TIMED, { event: pairs("track_played=play") })).events).toMatchObject([
      { name: "impression" },
      { name: "play", msPlayed: 5000 },
      { name: "play", msPlayed: 45_000 },
    ]);
  });

  test("keeps its name, without the durations, once it is confirmed", async () => {
    const { events, problems } = await read(LOG, { event: pairs("Track Played=Track Played") });
    expect([events.slice(1), problems]).toEqual([
      [{ userId: "u", trackId: "t", timestamp: TIME, name: "Track Played" }],
      [],
    ]);
  });

  test("can be left out, and is then counted", async () => {
    expect(await read(LOG, { event: pairs("Track Played=") })).toMatchObject({
      leftOut: { "a name that --event ignores": 2 },
      notes: ["events: 1 impression"],
    });
  });
});

test("two spellings of one's own name are two names, with a warning of the option that joins them", async () => {
  const log = `user_id,timestamp,event\nu,${AT},purchase\nv,${AT},purchase\nw,${AT},Purchase`;
  expect((await read(log)).warnings).toEqual([expect.stringContaining("--event Purchase=purchase")]);
  expect(await namesIn(log, { event: pairs("Purchase=purchase") })).toEqual(Array(3).fill("purchase"));
});

test("an event_id that stands for a type of event gets a warning, and corrections get none", async () => {
  const log = (idOf, secondOf) =>
    Array.from({ length: 40 }, (_, at) => ({
      user_id: "u",
      timestamp: TIME + 1000 * secondOf(at),
      event: "visit",
      event_id: idOf(at),
    }));
  const half = (at) => at % 20;
  expect((await read(log(half, (at) => at))).warnings).toEqual([expect.stringContaining("--map event_id=")]);
  expect((await read(log(half, half))).warnings).toEqual([]);
});

test("equal rows with only a date are further events, unless they have an id", async () => {
  const rows = ["9.5,", "9.50,", "3,", "3,e1", "3,e1"].map((rest) => `u,1970-01-01,purchase,${rest}`);
  const { events } = await read(["user_id,timestamp,event,value,event_id", ...rows].join("\n"));
  expect(events.map(({ timestamp, value, id = "no id" }) => `${timestamp} ${value} ${id}`).sort()).toEqual([
    "0 3 e1",
    "0 3 no id",
    "0 9.5 no id",
    "1 9.5 no id",
  ]);
});

describe("a table with no track column", () => {
  test.each([
    ["events", `user_id,timestamp,event,value\nu,${AT},purchase,9.5`, {}],
    ["events", `user_id,timestamp,Event Type\nu,${AT},login`, {}],
    ["events", `timestamp,event\n${AT},login`, { user: "u" }],
    ["events", `user_id,timestamp,event,item_id\nu,${AT},purchase,mug`, { property: ["item_id"] }],
    ["users", "user_id,event,country\nu,festival,SE", {}],
    ["users", "user_id,age,created_at,event\nu,30,2025-01-01,festival", {}],
    ["users", "user_id,kind,created_at,value\nu,premium,2025-01-01,120", {}],
    ["surveys", `user_id,week,score,timestamp\nu,2025-05-05,4,${AT}`, {}],
    ["plays", `user_id,artist,track,timestamp,event\nu,Band,Song,${AT},share`, {}],
  ])("is %s: %j", async (kind, text, options) => {
    expect(await read(text, options)).toMatchObject({ kind, problems: [], warnings: [] });
  });

  test.each([
    ["surveys", `user_id,week,score,timestamp,event\nu,2025-05-05,4,${AT},answered`],
    ["assignments", `user_id,experiment,variant,timestamp,event\nu,gate,b,${AT},purchase`],
  ])("stays %s if it has all that those need, with a warning", async (kind, text) => {
    expect(await read(text)).toMatchObject({ kind, warnings: [expect.stringContaining("--kind events")] });
    expect(await read(text, { kind: "events" })).toMatchObject({ kind: "events", problems: [] });
  });

  test.each([
    ["user_id,created_at,event_name", "purchase", "--map created_at=timestamp --map event_name=event"],
    ["user_id,timestamp,kind", "premium", "Events of your own need no track, but a column named event"],
    ["user_id,timestamp,event,age", "signup,30", "--kind events, or else --kind users"],
    ["user_id,timestamp,event,song_id", "impression,t", "--map song_id=track_id"],
    ["user_id,timestamp,event,pieza", "save,t", "has no track_id column"],
  ])("is refused where it could be misread: %s", async (header, values, advice) => {
    expect((await read(`${header}\nu,${AT},${values}`)).problems).toEqual([expect.stringContaining(advice)]);
  });

  test("and no user column is passed over in a zip, where it is a service's technical log", async () => {
    const files = zip({ "app.csv": `timestamp,event\n${AT},crash` });
    expect(await read(files, { user: "u" })).toMatchObject({
      events: [],
      passedOver: [{ reason: expect.stringContaining("import it by itself") }],
    });
  });
});

test("a log of songs by name takes names, values, ids and properties too", async () => {
  const log = `artist,track,date,event,value,event_id,os\nBand,Song,${AT},tip,2,e1,ios`;
  const { notes, events } = await read(log, { property: ["os"] });
  expect(notes).toEqual(["events: 1 tip", "properties: os"]);
  expect(events).toEqual([
    {
      userId: "me",
      trackId: "Band - Song",
      timestamp: TIME,
      name: "tip",
      value: 2,
      id: "e1",
      properties: { os: "ios" },
    },
  ]);
});
