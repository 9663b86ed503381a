import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { documented } from "./harness/support.ts";

const PAGES = ["README.md", ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []))];

const anchorsOf = (page) =>
  [...readFileSync(page, "utf8").matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  const links = [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);
  const broken = links.filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

/** Inside the package, its own name resolves to the built entries. */
const print = (code) =>
  execFileSync(process.execPath, ["--input-type=module"], { input: code, env: {}, encoding: "utf8" });

test("the Monitor example advises, then escalates", () => {
  const lines = print(documented("library", "The Monitor")).trim().split("\n");
  expect(lines[0]).toContain("`npm test`");
  expect(lines.slice(-2)).toEqual([expect.stringMatching(/TypeError \d+ times since step 1$/), "1"]);
});

test("the example of reading a trace prints its actions", () => {
  expect(print(documented("library", "Reading a trace"))).toBe("[ 'continue' ]\n");
});
