import { execFileSync } from "node:child_process";
import { describe, expect, test } from "@jest/globals";
import { Command } from "commander";
import { command } from "../../src/cli/import.js";
import { useImporter } from "./importer.js";

const importer = useImporter();

const report = async (content, options = {}) =>
  (await importer.importPath(importer.write("file", content), options))[0];

/** The options at the end of a message, as a shell and then the command read them. */
function pasted(message) {
  const typed = message.split("the likely options are: ")[1];
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${typed}`], { encoding: "utf8" });
  const parser = new Command();
  for (const option of command.options) parser.addOption(option);
  parser.parseOptions(words.trim().split("\n"));
  return parser.opts();
}

const AT = "2025-05-06T07:08:09.000Z";

describe("a log with other names is refused, and the options that it offers read it", () => {
  test.each([
    ["ids", `user_id,item_id,listened_at,play_duration\nu,t,${AT},45000`, `u|t|${AT}|0|45000|-1|`],
    ["one person's ids", `track_id,played_at,duration_ms\nt,${AT},45000`, `me|t|${AT}|0|45000|-1|`],
    ["the listener's age", `user_id,age,song_id,ts,duration\nu,30,t,${AT},45000`, `u|t|${AT}|0|45000|-1|`],
    ["one person's, with a ts", `track_id,ts,duration_ms\nt,${AT},45000`, `me|t|${AT}|0|45000|-1|`],
    ["msec", `user_id,song_id,ts,play_msec\nu,t,${AT},45000`, `u|t|${AT}|0|45000|-1|`],
    ["a customer", `customer,track_id,when,secs\nu,t,${AT},45`, `u|t|${AT}|0|45000|-1|`],
    ["names in another language", `user_id,song,wann,dauer\nu,t,${AT},45000`, `u|t|${AT}|0|45000|-1|`],
    ["other events", `user_id,song_id,ts,action,ms\nu,t,${AT},save,`, `u|t|${AT}|1|-1|-1|`],
    [
      "an app's log in seconds",
      [{ userId: "u", lastName: "Roe", artist: "Band", song: "Song", length: 45.25, ts: Date.parse(AT) }],
      `u|Band - Song|${AT}|0|45250|-1|`,
    ],
    [
      "songs with their durations",
      `Artist,Track,Date,Listener's time played\nBand,Song,${AT},2000000`,
      `me|Band - Song|${AT}|0|2000000|-1|`,
    ],
    [
      "several people's scrobbles",
      `username,artist,track,date\nu,Band,Song,${AT}\nv,,,${AT}`,
      `u|Band - Song|${AT}|0|-1|1|`,
    ],
    ["a title", `Plays\n\nuid,song_id,stamp,duration_ms\nu,t,${AT},45000`, `u|t|${AT}|0|45000|-1|`],
    ["no header", `u,t,${AT},45000`, `u|t|${AT}|0|45000|-1|`],
    ["no header, and songs", `${AT};A Song;A Band;45000`, `me|A Band - A Song|${AT}|0|45000|-1|`],
    [
      "an artist in a list",
      [{ title: "Song", artists: [{ name: "Band" }, { name: "Guest" }], time: AT }],
      `me|Band - Song|${AT}|0|-1|1|`,
    ],
  ])("%s", async (_, content, event) => {
    const [problem] = await importer.problems(content);
    expect([await importer.users(), await importer.tracks()]).toEqual([[], []]);
    await importer.import(content, pasted(problem));
    expect(await importer.events()).toEqual([event]);
  });
});

test("rows of one user that differ are no users table, however far apart, unless since dates them", async () => {
  const rows = Array.from({ length: 500 }, (_, at) => `u${at},x,1\n`).join("");
  expect(await importer.problems(`user_id,pieza,veces\n${rows}u3,y,1`)).toEqual([
    expect.stringContaining('user_id "u3" has rows that differ'),
  ]);
  expect(await importer.import(`user_id,pieza,veces\n${rows}u3,x,1`)).toMatchObject({ stored: 500 });
  expect(await importer.import("user_id,since,plan\nu,2024-01-01,free\nu,2025-01-01,paid")).toMatchObject({
    kind: "users",
  });
});

test("a track's rows may differ in genre, but not in a time", async () => {
  for (const same of ["2024-01-01", "602547924032"])
    expect(await importer.problems(`track_id,genre,issue\nt,folk,${same}\nt,pop,${same}`)).toEqual([]);
  expect(await importer.import("track_id,genre\nt,folk\nt,pop")).toMatchObject({ kind: "tracks" });
  expect(await importer.problems("track_id,quand\nt,2025-01-01 10:00\nt,2025-01-01 11:00")).toEqual([
    expect.stringContaining('track_id "t" has rows that differ'),
  ]);
});

test("weekly ratings under other names are offered as surveys", async () => {
  const text = "user_id,date,rating\nu,2025-01-06,4\nu,2025-01-13,5";
  const [problem] = await importer.problems(text);
  expect(await importer.import(text, pasted(problem))).toMatchObject({ kind: "surveys", stored: 2 });
});

test.each([
  [
    "users",
    "user_id,title,created_at,favourite_song,last_played_at,session_length\nu,Dr,2024-01-01,Song,2025-01-01,20",
  ],
  ["users", "user_id,age,track,created_at\nu,30,beta,2024-01-01"],
  ["tracks", "track_id,title,artist,duration_ms,created_at\nt,Song,Band,201000,2024-01-01"],
  ["tracks", "track_id,track_name,artist_name,date,length\nt,Song,Band,2024-01-01,201"],
])("%s with attributes that a log could have are still stored", async (kind, text) => {
  const { parts, warnings } = await report(text);
  expect([parts, warnings]).toMatchObject([[{ kind, stored: 1 }], undefined]);
});

test("a control group with outcomes is offered as assignments, and a user's group only gets a hint", async () => {
  const text = "user_id,arm,bought\na,control,0\nb,new,1";
  expect(await importer.import(text, pasted((await importer.problems(text))[0]))).toMatchObject({
    kind: "assignments",
    stored: 2,
  });
  expect(await report("user_id,group,country\na,A,SE\nb,B,BR")).toMatchObject({
    parts: [{ kind: "users", stored: 2 }],
    warnings: [expect.stringContaining("--map group=variant --experiment NAME")],
  });
});

test.each([
  "artist,track,album,played_at\nBand,Song,Album,2025-05-06 09:08:09",
  "date,artist,track\n2025-05-06 09:08:09,Band,Song",
  ",artist,track,played_at\n0,Band,Song,2025-05-06 09:08:09",
  "index,artist_name,track_name,timestamp\n1,Band,Song,2025-05-06 09:08:09",
])("songs with a time and no duration are scrobbles, in the given zone: %j", async (text) => {
  await importer.import(text, { timezone: "Europe/Paris" });
  expect(await importer.events()).toEqual([`me|Band - Song|${AT}|0|-1|1|`]);
});

test("plays of songs by name keep their context", async () => {
  await importer.import(`artist,track,timestamp,ms_played,context\nBand,Song,${AT},45000,discover`);
  expect(await importer.events()).toEqual([`me|Band - Song|${AT}|0|45000|-1|discover`]);
});

test("songs with a column of skips are not scrobbles", async () => {
  expect(await importer.problems(`artist,track,played_at,skipped\nBand,Song,${AT},true`)).toEqual([
    expect.stringContaining('scrobbles are all listens, but it has "skipped"'),
  ]);
});

test.each([
  ["play_count", "14"],
  ["Streams", "1000000"],
  ["rank", "1"],
  ["action", "like"],
  ["status", "skipped"],
  ["played", "0:05"],
])("songs with a date and %s are not taken for a listen each", async (column, value) => {
  expect(await importer.problems(`date,artist,track,${column}\n2025-01-06,Band,Song,${value}`)).toEqual([
    expect.stringContaining("pass --kind scrobbles"),
  ]);
});

test("a library from before URIs gives its tracks", async () => {
  await importer.import({ tracks: [{ artist: "Band", album: "Album", track: "Song" }], shows: [] });
  expect(await importer.tracks()).toEqual([
    { id: "Band - Song", title: "Song", artist: "Band", album: "Album" },
  ]);
});

test("Spotify's placeholder for what it no longer knows is left out and counted", async () => {
  const row = { endTime: "2025-01-01 10:00", artistName: "Unknown Artist", msPlayed: 90_000 };
  const rows = ["Unknown Track", "Field Recording"].map((trackName) => ({ ...row, trackName }));
  expect(await importer.import(rows)).toMatchObject({ stored: 1, leftOut: { "no track or artist": 1 } });
});

describe("--user", () => {
  const user = "ann";

  test("owns a table with no user column, and leaves a tracks table alone", async () => {
    await importer.import(`track_id,timestamp,ms_played\nt,${AT},45000`, { user });
    expect(await importer.events()).toEqual([`ann|t|${AT}|0|45000|-1|`]);
    expect(await importer.import("track_id,title\nt,Song", { user })).toMatchObject({ kind: "tracks" });
  });

  test("does not merge people whom another column tells apart", async () => {
    const text = `listener,track_id,timestamp,ms_played\na,t,${AT},45000\nb,t,${AT},45000`;
    expect(await importer.problems(text, { user })).toEqual([
      expect.stringContaining("--map listener=user_id"),
    ]);
  });

  test.each([
    ["far down a log", "listener,track_id,timestamp,ms_played", `t,${AT},45000`],
    ["by their addresses", "email,track_id,timestamp,ms_played", `t,${AT},45000`],
    ["in a survey", "respondent,week,score", "2025-01-06,4"],
  ])("nor those who are told apart %s", async (_, header, values) => {
    const text = `${header}\n${`a,${values}\n`.repeat(300)}b,${values}`;
    expect(await importer.problems(text, { user })).toEqual([
      expect.stringContaining(`--map ${header.split(",")[0]}=user_id`),
    ]);
  });

  test("does not own a record that omits the user whom the others name", async () => {
    const play = { track_id: "t", timestamp: AT, ms_played: 45_000 };
    expect(await importer.problems([{ user_id: "u", ...play }, play], { user })).toEqual([
      expect.stringContaining("record 2: user_id"),
    ]);
  });

  test("says so when it does not apply", async () => {
    expect(
      (await report(`user_id,track_id,timestamp,ms_played\nu,t,${AT},45000`, { user })).warnings,
    ).toEqual(["file: --user does not apply, as it has a user_id column"]);
  });
});
