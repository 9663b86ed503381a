import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { driftwatch, scratch } from "../support/cli.ts";
import { jsonl } from "./support.ts";

const step = {
  type: "tool",
  name: "bash",
  input: { command: "DB_PASSWORD=swordfish make" },
  output: "Error: no rule",
  ok: false,
};
const TRACE = jsonl(Array(10).fill(step));

function folder(trace = TRACE) {
  const home = scratch();
  writeFileSync(join(home, "session.jsonl"), trace);
  return home;
}

test("the documented commands work, and mask", async () => {
  const commands = [...readFileSync("docs/share-a-session.md", "utf8").matchAll(/^driftwatch (export [^#\n]*)/gm)];
  expect(commands).toHaveLength(3);
  const home = folder();
  for (const [, command] of commands) {
    const args = command.trim().split(" ");
    const { code, stdout, stderr } = await driftwatch(args, { home });
    const text = args.includes("-o") ? readFileSync(join(home, args.at(-1)), "utf8") : stdout;
    expect(code).toBe(0);
    expect(text).toContain("DB_PASSWORD=");
    expect(text).not.toContain("swordfish");
    expect(stderr).toContain("Masked: password or key");
  }
});

test("reads standard input, and can leave secrets in", async () => {
  const { stdout } = await driftwatch(["export", "-", "-f", "jsonl", "--no-mask"], { input: TRACE });
  expect(stdout).toContain("swordfish");
});

test.each([
  [["-o", "session.jsonl"], "already exists"],
  [["-o", "missing/a.md"], "cannot be created"],
  [["-o", "a.pdf"], "give --format"],
  [["--incident", "7"], "has 1 incident"],
  [["--session", "other"], "no session other"],
])("refuses %j and leaves the trace alone", async (flags, message) => {
  const home = folder();
  const { code, stderr } = await driftwatch(["export", "session.jsonl", ...flags], { home });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(readFileSync(join(home, "session.jsonl"), "utf8")).toBe(TRACE);
});

test("of several sessions, asks which", async () => {
  const home = folder(
    jsonl([
      { ...step, session: "one" },
      { ...step, session: "two", name: "second" },
    ]),
  );
  expect((await driftwatch(["export", "."], { home })).stderr).toContain("one, two");
  expect((await driftwatch(["export", ".", "--session", "two"], { home })).stdout).toContain("second");
});
