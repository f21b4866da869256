import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { useImporter } from "./importer.js";
import { zip } from "./zip.js";

const importer = useImporter();

const ACTIVITY = "Apple Music Play Activity.csv";
const FILES = {
  [ACTIVITY]: `Album Name,Container Album Name,Container Artist Name,Event Start Timestamp,Event Type,Play Duration Milliseconds,Song Name
First,,,2025-03-01T10:00:00Z,PLAY_END,40000,Intro
,,,2025-03-10T23:30:00Z,PLAY_END,40000,Intro
,,,2025-03-20T10:00:00Z,PLAY_END,40000,Intro
,,Radio Star,2025-03-21T10:00:00Z,PLAY_END,40000,Rain - Live
Third,Third,Trio,2025-03-22T10:00:00Z,PLAY_END,40000,Deep Cut
Fourth,,,2025-03-23T10:00:00Z,PLAY_END,40000,B Side
,,Radio Star,2025-03-24T10:00:00Z,PLAY_END,40000,Nowhere Else`,
  "Apple Music Library Tracks.json.zip": zip({
    "Apple Music Library Tracks.json": JSON.stringify([
      { Title: "Intro", Artist: "Solo", Album: "First" },
      { Title: "Intro", Artist: "Duo", Album: "Second" },
    ]),
  }),
  "Apple Music - Play History Daily Tracks.csv": `Date Played,Play Duration Milliseconds,Play Count,Track Description
20250311,40000,1,Duo - Intro
20250301,40000,1,Solo - Intro
20250321,40000,1,Up - Down - Rain - Live`,
  "Apple Music - Container Details.csv": "Container Description,Container Type\nQuartet - Fourth,ALBUM",
};
const writeAll = () =>
  Object.entries(FILES).map(([name, content]) => importer.write(`sent/${name}`, content));

test.each([
  ["a zip in a zip", () => importer.write("sent.zip", zip({ "Apple_Media_Services.zip": zip(FILES) }))],
  ["a folder", () => (writeAll(), join(importer.folder, "sent"))],
  ["the one file, beside the others", () => writeAll()[0]],
])(
  "Play Activity takes its artists from its siblings, and never guesses between two: %s",
  async (_, write) => {
    const reports = await importer.importPath(write());
    expect(reports.flatMap(({ problems }) => problems)).toEqual([]);
    expect(reports.flatMap(({ parts }) => parts)).toMatchObject([
      { read: 7, stored: 5, leftOut: { "the export's other files name no artist for it, or several": 2 } },
    ]);
    expect((await importer.events()).map((event) => event.split("|")[1])).toEqual([
      "Solo - Intro",
      "Duo - Intro",
      "Up - Down - Rain - Live",
      "Trio - Deep Cut",
      "Quartet - B Side",
    ]);
  },
);

test("Play Activity with no artists anywhere is refused, with the files that it needs", async () => {
  expect(await importer.problems(FILES[ACTIVITY].split("\n").slice(0, 3).join("\n"))).toEqual([
    expect.stringContaining("Play History Daily Tracks.csv"),
  ]);
});

test("a song from a compilation takes its own artist from the library", async () => {
  const [header] = FILES[ACTIVITY].split("\n");
  importer.write("Apple Music Library Tracks.json", [{ Title: "Hit", Artist: "Solo", Album: "First" }]);
  await importer.import(`${header}\nHits,Hits,Various Artists,2025-03-22T10:00:00Z,PLAY_END,40000,Hit`);
  expect(await importer.events()).toEqual([expect.stringContaining("|Solo - Hit|")]);
});
