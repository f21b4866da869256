import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { accountRow, extendedRow, useImporter } from "./importer.js";
import { zip } from "./zip.js";

const importer = useImporter();

const ID = "0123456789abcdefABCDEF";
const URI = `spotify:track:${ID}`;

describe("Spotify's extended history", () => {
  test("gives each play its start, and counts the rows that are no plays", async () => {
    const noon = Date.UTC(2022, 0, 1, 12);
    const counts = await importer.import([
      extendedRow("2022-02-01T10:00:00Z", 60_000, " Cafe\u0301 ", { skipped: true, offline_timestamp: noon }),
      extendedRow("2022-02-01T10:00:00Z", 1, "Song", { offline: true, offline_timestamp: noon }),
      extendedRow("2022-02-01T10:00:00Z", 2, "Song", { offline: true, offline_timestamp: noon / 1000 + 1 }),
      extendedRow("2022-02-01T10:00:00Z", 3, "Song", { offline: true, offline_timestamp: 1 }),
      extendedRow("2022-02-01T10:00:00Z", 9, null),
      extendedRow("2022-02-01T10:00:00Z", -1),
      extendedRow("2022-02-01T10:00:00Z", 86_400_001),
    ]);
    expect(counts).toMatchObject({
      read: 7,
      stored: 4,
      leftOut: { "no track or artist": 1, "a duration below 0 or above a day": 2 },
    });
    expect(await importer.events()).toEqual([
      "me|Band - Song|2022-01-01T12:00:00.000Z|0|1|-1|",
      "me|Band - Song|2022-01-01T12:00:01.000Z|0|2|-1|",
      "me|Band - Café|2022-02-01T09:59:00.000Z|0|60000|-1|",
      "me|Band - Song|2022-02-01T09:59:59.997Z|0|3|-1|",
    ]);
    expect(await importer.users()).toEqual([{ id: "me", age: null, attributes: {} }]);
  });

  test("is the same as CSV and in a zip of parts, and belongs to --user or to its user_id column", async () => {
    const row = extendedRow("2022-02-01T10:00:00Z", 1000);
    const csv = `${Object.keys(row)}\n${Object.values({ ...row, offline: "False", offline_timestamp: "0.0" })}\n`;
    const parts = zip({ "a.json": JSON.stringify([row]), "b.csv": csv });
    expect(await importer.import(parts, { user: "ann" })).toMatchObject({
      files: 2,
      read: 2,
      stored: 1,
      present: 1,
    });
    await importer.import([{ ...row, user_id: "bo" }]);
    expect((await importer.users()).map(({ id }) => id)).toEqual(["ann", "bo"]);
  });

  test("does not trust an offline time in the future, nor one that a spreadsheet rounded", async () => {
    const offline = (offline_timestamp) => [
      extendedRow("2022-02-01T10:00:00Z", 0, "Song", { offline: true, offline_timestamp }),
    ];
    await importer.import(offline(Date.UTC(2999, 0)));
    expect(await importer.events()).toEqual(["me|Band - Song|2022-02-01T10:00:00.000Z|0|0|-1|"]);
    expect(await importer.problems(offline("1.6356E+12"))).toEqual([
      expect.stringContaining("a spreadsheet has rounded"),
    ]);
  });

  test("names a track's most played album, and does not undo a tracks table", async () => {
    await importer.import("track_id,title\nBand - Song,My title\n");
    await importer.import(
      ["A single", "LP", "LP"].map((album, at) =>
        extendedRow("2022-02-01", at, "Song", { master_metadata_album_album_name: album }),
      ),
    );
    expect(await importer.tracks()).toEqual([
      { id: "Band - Song", title: "My title", artist: "Band", album: "LP" },
    ]);
  });
});

describe("Spotify's account data", () => {
  const FILES = {
    // The first play of each is the same one: it ended on the minute, so they are even the same event.
    early: [extendedRow("2022-01-02T10:00:00Z", 1000), extendedRow("2022-01-03T10:00:30Z", 2000)],
    late: [extendedRow("2022-01-05T10:00:30Z", 4000), extendedRow("2022-01-06T10:00:30Z", 5000, null)],
    account: [
      accountRow("2022-01-02 10:00", 1000),
      accountRow("2022-01-01 10:00", 9000),
      accountRow("2022-01-03 10:00", 2000),
      accountRow("2022-01-05 10:00", 4000),
    ],
    newer: [accountRow("2022-01-06 10:00", 5000, "Podcast"), accountRow("2022-01-07 10:00", 6000)],
  };
  const durations = async () =>
    (await importer.events()).map((event) => Number(event.split("|")[4]) / 1000).sort();

  test("counts each play once, whatever the order of imports and removals", async () => {
    const step = fc.tuple(
      fc.constantFrom(...Object.keys(FILES)),
      fc.nat(2).map((roll) => roll === 0),
    );
    const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 8 }), async (steps) => {
      await importer.empty();
      const held = new Set();
      for (const [name, remove] of steps) {
        if (!remove || held.has(name)) await importer.import(FILES[name], { remove });
        if (remove) held.delete(name);
        else held.add(name);
      }
      // Each play has its own length in seconds. The podcast gives way to a history that leaves it out.
      const seconds = {
        early: [1, 2],
        late: [4],
        account: [1, 2, 4, 9],
        newer: held.has("late") ? [6] : [5, 6],
      };
      expect(await durations()).toEqual([...new Set([...held].flatMap((name) => seconds[name]))].sort());
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test("says what gave way, and gives way only to the same user's history", async () => {
    await importer.import(FILES.account);
    expect((await importer.import(FILES.early)).notes).toEqual([
      "plays from account data that gave way to it: 2",
    ]);
    expect(await importer.import(FILES.account)).toMatchObject({
      stored: 0,
      present: 2,
      leftOut: { "covered by the extended history": 2 },
    });
    expect(await importer.import(FILES.account, { user: "ann" })).toMatchObject({ stored: 4 });
  });

  test("does not come back after its user is erased", async () => {
    await importer.import(FILES.account);
    await importer.import(FILES.early);
    await importer.service.data('mutation { eraseUser(id: "me") }');
    await importer.import(FILES.early, { remove: true });
    expect(await importer.events()).toEqual([]);
  });

  test("is in UTC whatever --timezone says", async () => {
    const { notes } = await importer.import([accountRow("2022-01-01 10:00", 1000)], {
      timezone: "Asia/Tokyo",
    });
    expect(notes).toEqual([expect.stringContaining("--timezone does not apply")]);
    expect(await importer.events()).toEqual(["me|Band - Song|2022-01-01T09:59:59.000Z|0|1000|-1|"]);
  });
});

test("a playlist's dated items are events, and the library gives only tracks", async () => {
  const track = { trackName: "Song", artistName: "Band", albumName: "LP", trackUri: URI };
  const items = [
    { track, addedDate: "2022-11-25" },
    { track, addedDate: null },
    { track: null, episode: {}, addedDate: "2022-11-25" },
  ];
  expect(await importer.import({ playlists: [{ name: "Mine", items }] })).toMatchObject({
    stored: 1,
    leftOut: { "no date": 1, "no track or artist": 1 },
  });
  await importer.import({
    albums: [{ artist: "Other" }],
    tracks: [{ artist: "Band", album: "EP", track: "Saved", uri: URI }],
  });
  expect(await importer.events()).toEqual(["me|Band - Song|2022-11-25T00:00:00.000Z|2|-1|-1|"]);
  expect((await importer.tracks()).map(({ id }) => id)).toEqual(["Band - Saved", "Band - Song"]);
});

const MBID = "f1b1cf71-bd35-4e99-8624-24a6e15f133a";

test.each([
  [
    "Last.fm with Unix times",
    'uts,utc_time,artist,album,track\n1605864900,"20 Nov 2020, 09:35",Band,,"""A"" side"',
    0,
  ],
  [
    "Last.fm with dates",
    'utc_time,artist,album,track\n"20 Nov 2020, 09:35",Band,,"""A"" side"\n"01 Jan 1970, 00:00",Band,,Lost',
    1,
  ],
  ["Last.fm with no header", 'Band,LP,Playing now,\nBand,LP,"""A"" side",20 Nov 2020 09:35', 1],
  ["Last.fm-1K", `me\t2020-11-20T09:35:00Z\t${MBID}\tBand\t\t"A" side\n`, 0],
  [
    "ListenBrainz",
    '{"listened_at": 1605864900, "track_metadata": {"artist_name": "Band", "track_name": "\\"A\\" side"}}',
    0,
  ],
])("a scrobble from %s is a listen", async (_, text, undated) => {
  expect((await importer.import(text)).leftOut).toEqual(undated ? { "no date": undated } : {});
  expect(await importer.events()).toEqual(['me|Band - "A" side|2020-11-20T09:35:00.000Z|0|-1|1|']);
});

test("Apple Music's stretches are joined into plays, in any order of rows", async () => {
  const row = (song, start, from, to, ending, type = "PLAY_END", item = "ITUNES_STORE_CONTENT") =>
    [
      "Band",
      song,
      start && `2020-01-01T${start}Z`,
      from * 1000,
      to * 1000,
      (to - from) * 1000,
      ending,
      type,
      item,
    ].join();
  const rows = [
    row("A", "10:00:00", 0, 0, "", "PLAY_START"),
    row("A", "10:00:00", 0, 20, "PLAYBACK_MANUALLY_PAUSED"),
    row("A", "10:00:00", 0, 20, "PLAYBACK_MANUALLY_PAUSED"),
    row("A", "12:00:00", 20, 25, "SCRUB_BEGIN", ""),
    row("A", "11:58:51", 25, 100, "SCRUB_END"),
    row("A", "12:00:06", 100, 110, "NATURAL_END_OF_TRACK"),
    row("A", "12:00:16", 0, 10, "PLAYBACK_MANUALLY_PAUSED"),
    row("B", "12:01:00", 0, 5, "PLAYBACK_MANUALLY_PAUSED"),
    row("B", "13:00:00", 0, 7, "TRACK_SKIPPED_FORWARDS"),
    row("B", "13:00:00", 0, 3, "", "LYRIC_DISPLAY"),
    row("", "14:00:00", 0, 30, "", "", "AD"),
  ];
  const header =
    "Artist Name,Content Name,Event Start Timestamp,Start Position In Milliseconds,End Position In Milliseconds,Play Duration Milliseconds,End Reason Type,Event Type,Item Type";
  expect(await importer.import([header, ...rows].join("\n"))).toMatchObject({
    read: 11,
    stored: 4,
    leftOut: {
      "joined to an earlier stretch of its play": 3,
      "the start of a play": 1,
      "the jump of a scrub": 1,
      lyrics: 1,
      "an ad": 1,
    },
  });
  expect(await importer.import([header, ...rows.toReversed()].join("\n"))).toMatchObject({
    stored: 0,
    present: 4,
  });
  expect(await importer.events()).toEqual([
    "me|Band - A|2020-01-01T10:00:00.000Z|0|35000|-1|",
    "me|Band - A|2020-01-01T12:00:16.000Z|0|10000|-1|",
    "me|Band - B|2020-01-01T12:01:00.000Z|0|5000|-1|",
    "me|Band - B|2020-01-01T13:00:00.000Z|0|7000|-1|",
  ]);
});

describe("a table of audio features", () => {
  const FEATURES = "acousticness,danceability,energy,valence";
  const HISTORY = [extendedRow("2022-02-01T10:00:00Z", 1000, "Song", { spotify_track_uri: URI })];
  const TABLES = {
    "from Exportify": `Track URI,Track Name,Artist Name(s),Added By,${FEATURES}\n${URI},Song (Remastered),Band;Guest,secret-name,0.01,0.2,0.3,0.4`,
    "from 0 to 100": `track_id,track_name,artists,${FEATURES}\n${ID},Song (Live),Band,1,20,30,40`,
    "from 0 to 1000, with no names": `id,${FEATURES}\n${ID},10,200,300,400`,
    "that is a tracks table with Spotify's ids": `track_id,${FEATURES}\n${ID},0.01,0.2,0.3,0.4`,
  };

  test.each(Object.entries(TABLES))("%s joins a history by URI, in either order", async (_, table) => {
    for (const files of [
      [HISTORY, table],
      [table, HISTORY],
    ]) {
      await importer.empty();
      for (const file of files) await importer.import(file);
      expect(await importer.tracks()).toContainEqual({
        ...{ id: "Band - Song", title: "Song", artist: "Band", album: "Album" },
        ...{ acousticness: 0.01, danceability: 0.2, energy: 0.3, valence: 0.4 },
      });
      expect(await importer.import(table)).toMatchObject({ stored: 0, present: 1 });
    }
  });

  test("names a track by its first artist, as a history does", async () => {
    const artists = [
      '"Tyler, The Creator;Guest"',
      '"Satie,Pianist"',
      `"['Duo', 'Guest']"`,
      '"10,000 Maniacs"',
    ];
    await importer.import(
      `id,name,artists,${FEATURES}\n${artists.map((names, at) => `${at}${ID.slice(1)},X,${names},0.5,0.5,0.5,0.5\n`).join("")}`,
    );
    expect((await importer.tracks()).map(({ id }) => id)).toEqual([
      "10,000 Maniacs - X",
      "Duo - X",
      "Satie - X",
      "Tyler, The Creator - X",
    ]);
  });

  test("is not scaled down by one stray value", async () => {
    const rows = ["0.5", "0.6", "6.4"].map((energy) => `${URI},0.5,0.5,${energy},0.5\n`);
    expect(await importer.problems(`uri,${FEATURES}\n${rows.join("")}`)).toEqual([
      'file line 4: energy is "6.4"; expected 0 to 1, like the rest of its column',
    ]);
  });
});
