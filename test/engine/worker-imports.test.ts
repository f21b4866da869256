import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@jest/globals";

/** Every package that a built file loads, itself or through other files. */
function packagesOf(file, seen = new Set()) {
  if (seen.has(file)) return [];
  seen.add(file);
  const imports = [...readFileSync(file, "utf8").matchAll(/^import .*"(.+)";$/gm)].map(([, name]) => name);
  return imports.flatMap((name) =>
    name.startsWith(".") ? packagesOf(join(dirname(file), name), seen) : [name],
  );
}

test("no file that a worker thread imports loads TypeORM, which would slow its start", () => {
  const files = readdirSync("src", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .filter((file) => /= define(Task|Reducer)\(/.test(readFileSync(join("src", file), "utf8")))
    .map((file) => join("dist/src", file.replace(/ts$/, "js")));
  expect(files.length).toBeGreaterThan(20);
  expect(packagesOf("dist/src/store/db/store.js")).toContain("typeorm");
  expect(files.filter((file) => packagesOf(file).includes("typeorm"))).toEqual([]);
});
