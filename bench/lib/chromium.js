// Finds the one Chromium that every tool is given.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.SUREFOOT_BROWSER ?? paths.find((path) => existsSync(path));
  if (!found) throw new Error("no Chromium was found on PATH; name one in SUREFOOT_BROWSER");
  return found;
}
