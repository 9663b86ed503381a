import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { driftwatch, scratch } from "../support/cli.ts";
import { claudeSession, DAY, fails, passes, saveSessions, several, WRAPPED } from "../support/history.ts";

const FIX = "Run tests with `bun run test`, not `rtk bun run test`.";
const home = scratch();
const recent = claudeSession(3, [passes("ls")], { cwd: "/work/blog", start: Date.now() - DAY, model: "homemade" });
const sessions = several(3, WRAPPED);
saveSessions(home, [...sessions, recent]);
const report = async (...flags) => JSON.parse((await driftwatch(["report", "--json", ...flags], { home })).stdout);

test("reports on the usual folders as JSON", async () => {
  expect(await report()).toMatchObject({
    sessions: 4,
    steps: 7,
    tokens: { input: 7000, cached: 0, output: 700 },
    cost: expect.closeTo(0.027, 9),
    unpriced: { tokens: 1100, models: ["homemade"] },
    problems: [
      {
        project: "shop",
        summary: "`rtk bun run test` is the wrong command here",
        error: "error: unrecognized subcommand 'bun'",
        sessions: 3,
        steps: 3,
        example: { session: sessions[2].id, step: 1 },
        fix: FIX,
      },
    ],
  });
});

test("filters by time and project, and takes the user's prices", async () => {
  expect(await report("--since", "7d")).toMatchObject({ sessions: 1, cost: null, problems: [] });
  const file = join(home, "own.json");
  writeFileSync(file, '\uFEFF{"homemade": {"input": 1, "output": 10}}\r\n');
  expect(await report("--project", "Blog", "--prices", file)).toMatchObject({ sessions: 1, cost: 0.002 });
});

test("prints one screen, or Markdown, and reads a pipe", async () => {
  const { stdout } = await driftwatch(["report"], { home });
  expect(stdout).toContain(`Add: ${FIX}`);
  expect(stdout).toContain("an estimate at API prices");
  expect((await driftwatch(["report", "--markdown"], { home })).stdout).toContain("| shop | 6.6K | $0.03 |");
  const input = sessions.map(({ text }) => text).join("");
  expect((await driftwatch(["report", "-"], { input })).stdout).toContain(FIX);
});

test("in Markdown, a project's name mentions nobody and links nowhere", async () => {
  const input = several(3, WRAPPED, { cwd: "/work/@team www.shop.example" }).map(({ text }) => text);
  const { stdout } = await driftwatch(["report", "-", "--markdown"], { input: input.join("") });
  expect(stdout).toContain("### `@team` `www.shop.example`: `rtk bun run test` is");
  expect(stdout).toContain(`:** ${FIX}`);
  expect(stdout).not.toMatch(/[^`]@team/);
});

test.each([["--since", "soon"], ["--project", "none"], ["--prices", "none.json"], ["none"]])(
  "refuses %s",
  async (...args) => {
    expect(await driftwatch(["report", ...args], { home })).toMatchObject({ code: 2, stdout: "" });
  },
);

test("analyze ends many sessions with totals and those that deserve a look", async () => {
  const own = scratch();
  const stuck = claudeSession(20, Array(10).fill(fails("npm test", "TypeError: a is not a function")));
  saveSessions(own, [...several(20, [passes("ls")]), stuck]);
  const { stdout } = await driftwatch(["analyze", own]);
  expect(stdout.match(/\.jsonl/g)).toHaveLength(1);
  expect(stdout).toContain(stuck.id);
  expect(stdout).toContain("21 sessions · 30 steps · 10 failed · 33K tokens · $0.14 at API prices");
  expect((await driftwatch(["analyze", own, "--all"])).stdout.match(/\.jsonl/g)).toHaveLength(21);
});
