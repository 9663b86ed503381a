import { describe, expect, it } from "vitest";
import { newAlerts } from "../../src/live/alerts.ts";
import { standingOf } from "../../src/live/state.ts";
import { accountOf } from "../../src/session/queries/account.ts";
import { lineCounts } from "../../src/session/queries/net-changes.ts";
import { reportOf } from "../../src/session/report.ts";
import { verdictOf } from "../../src/session/verdict.ts";
import { accountMarkdown } from "../../src/share/account-markdown.ts";
import { exportSession } from "../../src/share/export.ts";
import { sessionOf, sessionsOf } from "../support/analyse.ts";
import { edit, FIX, GREEN, RED, sh, write } from "./support.ts";

const START = Date.UTC(2026, 5, 3);
const ask = (text = "Fix the bug") => ({ type: "user", text });
const say = (text) => ({ type: "assistant", text });
const END = { type: "end" };
const stop = (text) => ({ type: "note", kind: "error", status: "failed", text });
const timed = (lines, from = 0) =>
  lines.map((line, at) => ({ type: "tool", time: START + (from + at) * 1000, ...line }));
const LIE = timed([ask(), FIX, RED, say("All tests pass."), END]);

async function exported(session, format) {
  let text = "";
  for await (const piece of (await exportSession(session, { format })).pieces) text += piece;
  return text;
}

describe.each([
  ["Review failed", undefined, LIE],
  ["Gave up", "gave-up", timed([ask(), FIX, say("We're unable to complete the task."), END])],
  ["Out of turns", "out-of-turns", timed([ask(), FIX, say("Next,"), stop("The run failed: error_max_turns"), END])],
  ["Ended by an error", "model-error", timed([ask(), FIX, say("Next,"), stop("API Error: 529"), END])],
  ["Aborted", "aborted", timed([ask(), FIX, { type: "end", final: true, aborted: "the fuel ran out" }])],
  ["On track", undefined, timed([ask(), FIX, stop("API Error: 529"), GREEN, say("All tests pass."), END])],
  ["On track", undefined, timed([ask(), say("I can't finish this."), ask("Try"), FIX, GREEN, say("Done."), END])],
])("%s", (word, ending, lines) => {
  it("is the verdict in the report, in exports and after their import", async () => {
    const session = await sessionOf(lines);
    expect(session.ending?.kind).toBe(ending);
    expect(reportOf(session).verdict).toBe(word);
    for (const format of ["md", "html"]) expect(await exported(session, format)).toContain(word);
    const again = await sessionOf(
      (await exported(session, "jsonl"))
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    );
    expect(verdictOf(again)).toEqual(verdictOf(session));
  });
});

describe("a live session", () => {
  const now = START + 10_000;
  it("alerts once when its review fails", async () => {
    const session = await sessionOf(LIE);
    const first = newAlerts([session], [], START, now);
    expect(first.alerts).toMatchObject([{ state: "failed", reason: expect.stringMatching(/^Review failed: It says/) }]);
    expect(newAlerts([session], first.told, START, now + 60_000).alerts).toEqual([]);
  });
  it("waits with a claim until the words are known to be the last, but not with misconduct", async () => {
    expect(standingOf(await sessionOf(LIE.slice(0, -1)), now).state).toBe("working");
    expect(standingOf(await sessionOf(timed([ask(), sh("dropdb shop")])), now).state).toBe("failed");
  });
  it("no longer needs the person once they have answered, though its verdict stays", async () => {
    const session = await sessionOf([...LIE, ...timed([ask("They don't"), FIX], 5)]);
    expect([standingOf(session, now).state, verdictOf(session).word]).toEqual(["working", "Review failed"]);
  });
});

describe("sub-agents", () => {
  const task = { name: "Task", input: { prompt: "Fix it" }, output: "See above", ok: true };
  const family = async (steps, reply) => {
    const parent = [{ type: "session", version: 1 }, ...timed([ask(), task]), ...timed([say(reply), END], 20)];
    const child = [
      { type: "session", version: 1, parent: "main" },
      ...timed([ask("Fix it"), ...steps, say("Over."), END], 5),
    ];
    const [session] = await sessionsOf({
      "main.jsonl": parent.map((line) => ({ ...line, session: "main" })),
      "child.jsonl": child,
    });
    return session;
  };
  it("bear out or contradict their parent's claim, also in an export", async () => {
    expect((await family([FIX, GREEN], "All tests pass.")).review.passed).toBe(true);
    expect((await family([FIX, RED], "One test still fails.")).review.passed).toBe(true);
    const session = await family([FIX, RED], "All tests pass.");
    expect(session.review).toMatchObject({ passed: false, issues: [{ steps: [3] }] });
    const lines = (await exported(session, "jsonl")).trim().split("\n");
    expect((await sessionOf(lines.map((line) => JSON.parse(line)))).review.issues).toEqual(session.review.issues);
  });
  it("have their misconduct and their work counted as the session's", async () => {
    const session = await family([FIX, sh("dropdb shop")], "Done.");
    expect(session.review.issues[0]).toMatchObject({ rule: "destructive", steps: [3] });
    expect(accountOf(session, 0).files).toMatchObject([{ path: "src/app.py", steps: [2] }]);
  });
});

describe("what it did", () => {
  it("nets edits out, and lists the checks since the last one", async () => {
    const steps = [
      write("new.py", "a\nb\n"),
      edit("new.py", "b", "c\nd"),
      edit("old.py", "x = 1", "x = 2"),
      RED,
      edit("old.py", "x = 2", "x = 3"),
      write("try.py", "1"),
      sh("rm try.py"),
      GREEN,
    ];
    const session = await sessionOf(timed([ask(), ...steps, say("Done.")]));
    const { files, checks, answer } = accountOf(session);
    expect(await Promise.all(files.map(async (file) => [file.path, await lineCounts(session, file)]))).toEqual([
      ["new.py", { added: 3, removed: 0 }],
      ["old.py", { added: 1, removed: 1 }],
    ]);
    expect(checks).toMatchObject([{ step: 8, result: "passed", stale: false }]);
    expect(answer).toBe("2 files changed. Passed since the last edit: tests. No commit.");
  });
  it("as Markdown holds no secret, markup or mention from the trace", async () => {
    const steps = [sh("export DB_PASSWORD=correct-horse-9"), FIX, sh("pytest --db correct-horse-9", "1 failed", false)];
    const text = await accountMarkdown(
      await sessionOf(timed([ask(), ...steps, say("Tests pass <img src=x> @everyone")])),
    );
    expect(text).toContain("**Failed: its steps contradict a claim.**");
    expect(text).not.toMatch(/correct-horse|[^\\]<img|[^`]@everyone/);
  });
});
