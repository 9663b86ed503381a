import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { documented } from "./harness/support.ts";
import { driftwatch } from "./support/cli.ts";

const MANUAL = readdirSync("docs", { recursive: true }).map((name) => join("docs", name));
const PAGES = ["README.md", "CHANGELOG.md", ...MANUAL.filter((path) => path.endsWith(".md"))];

const anchorsOf = (page) =>
  [...readFileSync(page, "utf8").matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const linksOf = (page) =>
  [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  const broken = linksOf(page).filter(
    ({ target, anchor }) => !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test("every page and picture of the manual is linked to", () => {
  const linked = new Set(PAGES.flatMap(linksOf).map(({ target }) => target));
  expect(MANUAL.filter((path) => extname(path) && !linked.has(path))).toEqual([]);
});

/** Inside the package, its own name resolves to the built entries. */
const print = (code) =>
  execFileSync(process.execPath, ["--input-type=module"], { input: code, env: {}, encoding: "utf8" });

test("the Monitor example advises, then escalates", () => {
  const lines = print(documented("reference/library", "The Monitor")).trim().split("\n");
  expect(lines[0]).toContain("`npm test`");
  expect(lines.slice(-2)).toEqual([expect.stringMatching(/TypeError \d+ times since step 1$/), "1"]);
});

test("the example of reading a trace prints its actions", () => {
  expect(print(documented("reference/library", "Reading a trace"))).toBe("[ 'continue' ]\n");
});

test("the review of a sample prints what the manual shows", async () => {
  const [, path, shown] = /\$ driftwatch review (.*?)\n(.*?)```/s.exec(readFileSync("docs/check-a-done.md", "utf8"));
  expect(await driftwatch(["review", resolve(path)])).toMatchObject({
    code: 1,
    stdout: shown.replace(path, resolve(path)),
  });
});
