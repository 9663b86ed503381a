import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";
import { scratch } from "../../support/cli.ts";

const { CHROME_PATH, PATH = "", PROGRAMFILES, LOCALAPPDATA, SYSTEMROOT } = process.env;
const NAMES = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome"];

/** The first of some programs that is installed. */
export function onPath(names) {
  return names.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);
}

/** A Chrome or Chromium that is already on this machine. */
function findBrowser() {
  return [
    CHROME_PATH,
    onPath(NAMES),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    ...[PROGRAMFILES, process.env["PROGRAMFILES(X86)"], LOCALAPPDATA].map(
      (folder) => folder && join(folder, "Google/Chrome/Application/chrome.exe"),
    ),
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
}

/** For `chromium.launch`: the browser found, with a scratch HOME. */
export function launchOptions() {
  return { executablePath: findBrowser(), env: { PATH, HOME: scratch(), SYSTEMROOT } };
}

/** Global set-up: has Playwright install its Chromium when there is no other. */
export default function ensureBrowser() {
  if (findBrowser()) return;
  const cli = createRequire(import.meta.url).resolve("@playwright/test/cli");
  execFileSync(process.execPath, [cli, "install", "--no-shell", "chromium"], { stdio: "inherit" });
}
