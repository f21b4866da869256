import { execFileSync } from "node:child_process";
import { expect, test } from "@jest/globals";
import { typedOptions } from "../../src/import/options.js";
import { shellWord } from "../../src/runtime/text/shell-word.js";
import { reprise } from "../support/command.js";
import { useImporter } from "./importer.js";

const importer = useImporter();

const run = (...args) =>
  reprise(args, { env: { DATABASE_URL: importer.service.database.url }, cwd: importer.folder });
const wordsOf = (line) =>
  execFileSync("bash", ["-c", `printf '%s\\0' ${line}`], {
    encoding: "utf8",
    env: { ...process.env, LC_ALL: "C.UTF-8" },
  })
    .split("\0")
    .slice(0, -1);
const listed = async () => /Z (.*) \(lastfm\)/.exec((await run("imports")).stdout)[1];

test("a listed import, pasted into a shell, undoes itself; and an erased id in it is hidden", async () => {
  importer.write("my plays.csv", "Played (UTC),artist,track\n1650000000,Band,Song\nsoon,Band,Song\n");
  const typed = ["my plays.csv", "--map", "Played (UTC)=uts", "--user", "Jo O'Neil", "--skip-invalid"];
  await run("import", ...typed, "--rejects", importer.folder);
  const pasted = wordsOf(await listed());
  expect(pasted).toEqual(typed);
  expect((await run("import", ...pasted, "--remove")).stdout).toContain("2 read, 1 removed");

  await importer.service.data(`mutation { eraseUser(id: "Jo O'Neil") }`);
  expect(await listed()).toBe("'[erased]' --map 'Played (UTC)=uts' --user '[erased]' --skip-invalid");
});

test("every option that says how to read a file is listed", () => {
  const options = {
    experiment: "new page",
    dateOrder: "dmy",
    map: [
      ["a", ""],
      ["b", "c"],
    ],
    dryRun: true,
    remove: true,
  };
  expect(typedOptions(options)).toEqual([
    "--experiment new page",
    "--date-order dmy",
    "--map a=",
    "--map b=c",
  ]);
});

test("bash reads any quoted text back as it was", () => {
  const texts = [
    "plain.csv",
    "",
    "two words",
    "it's",
    '"$HOME" \\',
    "*.csv",
    "~",
    "#1",
    "a\tb's\\\n",
    "é\u202e",
  ];
  expect(wordsOf(texts.map(shellWord).join(" "))).toEqual(texts);
});
