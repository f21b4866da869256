import { createRequire } from "node:module";
import { dirname } from "node:path";

const require = createRequire(import.meta.url);

/** The folder of package.json, whether this file runs from `src` or from `dist`. */
export const PACKAGE_ROOT = dirname(require.resolve("#package"));

export const PACKAGE = require("#package") as { version: string; description: string };
