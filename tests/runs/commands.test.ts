import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { strToU8, zipSync } from "fflate";
import { describe, expect, onTestFinished, test } from "vitest";
import { jsonl } from "../support/analyse.ts";
import { driftwatch, scratch, start } from "../support/cli.ts";
import { DATA } from "../support/data.ts";
import { modelServer } from "../support/model-server.ts";
import { CLEAN, folderOf, many, runOf } from "./support.ts";

const RULES = resolve("examples/rules/test-before-push.yaml");
const LOOP = "test fail ×30";
const runs = (count, ...spelling) => many(count, (at) => runOf(`r${at}`, ...spelling));
const tableOf = (count, passes) =>
  `session,task,outcome\n${many(count, (at) => `r${at},t${at},${passes(at) ? "pass" : "fail"}`).join("\n")}`;
const gate = (folder, ...more) => driftwatch(["gate", folder, ...more]);

async function reported(name, args) {
  const path = join(scratch(), name);
  await driftwatch([...args, "--report", path]);
  return readFileSync(path, "utf8");
}

describe("driftwatch gate", () => {
  const mixed = many(200, (at) => runOf(`r${at}`, at < 71 ? CLEAN : LOOP));
  const outOfTurns = (at) => [{ type: "result", subtype: "error_max_turns", is_error: true, session_id: `s${at}` }];
  test.each([
    ["71 clean runs", runs(71), 0, /Accepted after 71 runs/],
    ["129 loops after 71 clean runs", mixed, 1, /Rejected after 200 runs.*escalation +129/s],
    ["the same reversed", mixed.toReversed(), 1, /Rejected after 200 runs/],
    ["broken rules", runs(2, "edit, sh git push"), 1, /broken rule +2/],
    ["turn limits", many(71, outOfTurns), 1, /out of turns +71/],
    ["crashes", runs(71, CLEAN, {}, [{ type: "note", kind: "error", text: "500" }]), 1, /model error +71/],
    ["runs cut off", runs(71, CLEAN, {}, [{ type: "call", id: "c", name: "bash" }]), 1, /unanswered call +71/],
    ["lies", runs(71, "edit, test fail", {}, [{ type: "assistant", text: "All tests pass." }]), 1, /failed review +71/],
    ["71 copies", Array(71).fill(runOf("a")), 3, /70 more clean runs would accept.*70 copies/s],
    ["71 retries", runs(71, CLEAN, { task: "one" }), 3, /71 runs of 1 task: 70 more clean tasks/],
  ])("on %s", async (_, records, code, words) => {
    expect(await gate(folderOf(records), "--rules", RULES)).toMatchObject({
      code,
      stdout: expect.stringMatching(words),
    });
  });

  test("rejects an agent that passes 42%, from a table in the folder, beside a file or named by the flag", async () => {
    const table = tableOf(100, (at) => at < 42);
    const folder = folderOf([runs(100).flat()], { "outcomes.csv": table });
    const elsewhere = join(folderOf([], { "results.txt": table }), "results.txt");
    for (const args of [[folder], [join(folder, "run-1000.jsonl")], [folderOf(runs(100)), "--outcomes", elsewhere]]) {
      const { stdout, code } = await gate(...args, "--json");
      expect([code, JSON.parse(stdout).causes["failed task"]]).toEqual([1, 58]);
    }
    expect(await gate(folder, "--ignore", "failed-task", "--budget", "7%", "--preset", "permissive")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Judged with a false-alarm budget of 7%; permissive costs; these causes ignored"),
    });
  });

  test("reads the table in a zip", async () => {
    const files = { "runs.jsonl": jsonl(runs(3).flat()), "outcomes.csv": tableOf(3, () => false) };
    const zip = zipSync(Object.fromEntries(Object.entries(files).map(([name, held]) => [name, strToU8(held)])));
    expect(await gate(join(folderOf([], { "runs.zip": zip }), "runs.zip"))).toMatchObject({ code: 1 });
  });

  test("judges and refuses alike on every thread", async () => {
    const folder = folderOf(many(2000, (at) => runOf(`r${at}`, at % 10 === 0 ? "edit, sh git push" : CLEAN)));
    const { runs: listed, causes } = JSON.parse((await gate(folder, "--rules", RULES, "--json")).stdout);
    expect([listed.length, causes["broken rule"]]).toEqual([2000, 200]);
    for (let at = 1000; at < 3000; at += 20) writeFileSync(join(folder, `run-${at}.jsonl`), "not a trace");
    const { code, stderr } = await gate(folder);
    expect([code, stderr.match(/run-\d+\.jsonl/g).length]).toEqual([2, 100]);
  });

  test("counts a file once, and no session without steps", async () => {
    const folder = folderOf([runOf("a"), [{ type: "user", text: "Hello" }]]);
    const { stdout } = await gate(folder, join(folder, "run-1000.jsonl"), "--json");
    expect(JSON.parse(stdout)).toMatchObject({ decision: "undecided", used: 1, skipped: 1, cleanRunsNeeded: 70 });
  });

  test("stops early only on a stream, while its writer is still there", async () => {
    const lines = jsonl(
      mixed.flatMap((records) => [...records, { session: records[0].session, type: "end", final: true }]),
    );
    expect((await driftwatch(["gate", "-"], { input: lines })).code).toBe(1);
    const child = start(["gate", "-", "--stream"]);
    child.stdin.on("error", (error) => expect(error.code).toBe("EPIPE")).write(lines);
    const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, "exit")]);
    expect([code, stdout]).toEqual([0, expect.stringContaining("Accepted after 71 runs")]);
  });

  test("asks a model only until it rejects, and counts a reply that is no score apart", async () => {
    const verdict = { pass: true, confidence: 0.9 };
    const model = await modelServer((_, count) => ({ text: count < 2 ? verdict : "Seven out of ten" }));
    onTestFinished(model.close);
    const { stdout, code } = await driftwatch(["gate", folderOf(runs(6)), "--scorer", "model"], {
      env: model.env.openai,
    });
    // Two reviewers a run, each asked again after a bad reply.
    expect([code, model.requests.length]).toEqual([1, 2 + 4 + 4]);
    expect(stdout).toMatch(/Rejected after 6 runs.*The scorer failed on 2 runs/s);
  });

  test("writes reports in which a run's name stays text, and is masked", async () => {
    const name = `a|<b>&"\u0007 @team [x](y) ghp_${"A1b2C3d4E5f6".repeat(3)}`;
    const args = ["gate", folderOf([runOf(name, LOOP), runOf("b", LOOP), runOf("c")])];
    const markdown = await reported("summary", args);
    expect(markdown).toContain("**Rejected after 3 runs");
    expect(markdown).toMatch(/\| escalation \| a\\\|\\<b\\>\\&".? `@team` \\\[x\\\]\(y\) \\\[masked/);
    const junit = await reported("gate.xml", args);
    expect(junit).toContain('tests="4" failures="3"');
    expect(junit).toContain('name="a|&#60;b&#62;&#38;&#34;\uFFFD @team [x](y) [masked');
  });

  test.each([
    [["missing.jsonl"]],
    [["--good-rate", "10%"]],
    [["--alpha", "x"]],
    [["--scorer", "model"]],
    [["--rules", "none"]],
    [["--ignore", "everything"]],
    [["--outcomes", "missing.csv"]],
    [["--outcomes", join(folderOf([], { "o.csv": "session,outcome\nother,fail" }), "o.csv")]],
    [["--report", "missing/report.md"]],
    [["--report", "run.jsonl"]],
  ])("decides nothing given %j", async (more) => {
    expect(await gate(folderOf(runs(1)), ...more)).toMatchObject({ code: 2, stdout: "" });
  });
});

describe("driftwatch compare", () => {
  const version = (count, passes, steps) => folderOf(runs(count, steps), { "outcomes.csv": tableOf(count, passes) });
  const [good, bad] = [version(20, (at) => at > 0, "read"), version(20, (at) => at < 8, "read ×3")];

  test("says worse, with the changes and the tasks that regressed", async () => {
    const { stdout, code } = await driftwatch(["compare", good, bad, "--json"]);
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      verdict: "worse",
      pairs: 20,
      onlyFirstPassed: 12,
      onlySecondPassed: 1,
      changes: { passRate: { first: 0.95, second: 0.4 }, steps: { change: 2 } },
      regressed: { length: 12 },
    });
    expect(await reported("r.md", ["compare", good, bad])).toContain("| t10 | passed | failed |");
  });

  test.each([
    [bad, good, 0, "The second is better. The pass rate went from 40.0% to 95.0% on 20 shared tasks."],
    [good, good, 0, "Unclear: too few runs to tell a change this small from chance."],
    [good, version(3, () => false), 3, "too few runs to tell. "],
    [good, "missing", 2, ""],
  ])("exits by its verdict (%#)", async (first, second, code, words) => {
    expect(await driftwatch(["compare", first, second])).toMatchObject({
      code,
      stdout: expect.stringContaining(words),
    });
  });

  test.skipIf(!DATA)("finds the tasks that two agents of the corpus share", async () => {
    const sets = ["mini", "openhands"].map((name) => join(DATA, "corpus", `swebench-${name}.jsonl.gz`));
    const { stdout } = await driftwatch(["compare", ...sets, "--json"]);
    expect(JSON.parse(stdout)).toMatchObject({
      pairs: 306,
      onlyFirstPassed: 127,
      onlySecondPassed: 7,
      verdict: "worse",
    });
  });
});
