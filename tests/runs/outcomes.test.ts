import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { batchOf } from "../../src/runs/batch.ts";
import { readOutcomeTable } from "../../src/runs/outcome-table.ts";
import { matchOutcomes } from "../../src/runs/outcomes.ts";
import { openFolder, recordsOf } from "../support/traces.ts";
import { CLEAN, runOf } from "./support.ts";

const rowsIn = (text) => Object.fromEntries(readOutcomeTable(text, "o.csv").rows);

describe("a table of outcomes", () => {
  test.each([
    "session,outcome,task\na,pass,x\nb,fail,\n",
    "sep=;\r\nNightly runs;;\r\n\r\nTask ID; Session ;Reward\r\nx;a;1,0\r\nN/A;b;0,5\n;;\n",
    "session\treward\ttask\na\t1E+00\tx\nb\t50%\t",
    ",run_id,resolved,instance_id\n0,a,True,x\n,run_id,resolved,instance_id\n1,b,False,NaN",
  ])("reads %j", (text) => {
    expect(rowsIn(text)).toEqual({ a: { passed: true, task: "x" }, b: { passed: false } });
  });

  test.each([
    ['session,task\na,"two\nlines"\n,x', "line 4: the session is missing"],
    ['session,task\na,"open\nb,x', "line 2: a quotation mark is not closed"],
    ["session,task\na,x,y", "line 2: there are more cells than columns"],
    ["session,outcome\na,7", 'line 2: the outcome is "7"'],
  ])("refuses %j", (text, message) => expect(() => rowsIn(text)).toThrow(message));

  test("keeps any quoted task as it is", () => {
    const text = fc.string({ unit: fc.constantFrom("a", ",", ";", "\t", '"', "\n", "é", "=") });
    const property = fc.property(text, fc.constantFrom(",", ";", "\t"), (middle, delimiter) => {
      const cell = `"<${middle.replaceAll('"', '""')}>"`;
      expect(rowsIn(`session${delimiter}task\na${delimiter}${cell}`).a.task).toBe(`<${middle}>`);
    });
    fc.assert(property, { seed: 5 });
  });

  test("gives no run the row of another whose id is its file's name", () => {
    const sessions = [
      { id: "7", file: "3.jsonl" },
      { id: "3", file: "4.jsonl" },
    ];
    const table = readOutcomeTable("session,outcome\n3.0,fail", "outcomes.csv");
    expect(matchOutcomes(sessions, [table]).rows.map(({ passed }) => passed)).toEqual([undefined, false]);
  });

  test("names a run by its id, its file or its path, within its own folder", () => {
    const sessions = ["a/1.jsonl", "a/2.jsonl.gz", "a/x/3.jsonl", "b/1.jsonl"].map((file, at) => ({
      file,
      id: `id${at}`,
    }));
    const table = readOutcomeTable("session,task\n1.jsonl,one\n2,two\nx\\3.jsonl,three\nid3,four", "a/outcomes.csv");
    const tasksBy = (name) => matchOutcomes(sessions, [{ ...table, name }]).rows.map(({ task }) => task);
    expect(tasksBy("a/outcomes.csv")).toEqual(["one", "two", "three", undefined]);
    expect(tasksBy("results/outcomes.csv")).toEqual(["one", "two", "three", "four"]);
  });
});

describe("a trace's own outcome, task and version", () => {
  const runsIn = async (files) => {
    const { sessions, problems } = await openFolder(files);
    expect(problems).toEqual([]);
    return batchOf(sessions).runs;
  };
  const changed = (format, change) => {
    const records = recordsOf(format);
    change(records[0]);
    return records;
  };
  const inspect = (fields) =>
    changed("inspect", (log) => {
      Object.assign(log.eval, { task: "login", revision: { commit: "4be1f0a" } });
      Object.assign(log.samples[0], { id: 7, ...fields });
    });
  const messages = [
    { role: "user", content: "Change my flight" },
    { role: "assistant", content: "Done." },
  ];
  const withVersion = (request) =>
    Object.assign(request.resourceSpans[0], {
      resource: { attributes: [{ key: "service.version", value: { stringValue: "1.4.0" } }] },
    });

  test.each([
    [
      runOf("a", CLEAN, { task: 7, outcome: "Pass", agentVersion: "2.1" }),
      { task: "7", passed: true, agentVersion: "2.1" },
    ],
    [runOf("a", CLEAN, { outcome: "so-so" }), { passed: undefined, warnings: [expect.stringContaining("so-so")] }],
    [inspect({ scores: { match: { value: "C" } } }), { task: "login/7", passed: true, agentVersion: "4be1f0a" }],
    [inspect({ scores: { match: { value: "P" } } }), { passed: false }],
    [inspect({ limit: { type: "message", limit: 30 } }), { causes: ["out of turns"] }],
    [[{ task_id: 0, trial: 0, reward: 0, traj: messages }], { task: "0", passed: false, steps: 0 }],
    [
      changed("atif", (run) => Object.assign(run, { extra: { reward: 1 }, agent: { version: "3" } })),
      { passed: true, agentVersion: "3" },
    ],
    [
      changed("swe-agent", (run) => Object.assign(run, { info: { exit_status: "exit_cost" } })),
      { causes: ["failed task", "out of turns"] },
    ],
    [changed("swe-agent", (run) => Object.assign(run, { info: { exit_status: "submitted" } })), { passed: undefined }],
    [changed("otlp", withVersion), { agentVersion: "1.4.0" }],
  ])("case %#", async (records, expected) => {
    expect(await runsIn({ "run.json": records })).toMatchObject([expected]);
  });

  test("of a Harbor job come from each trial's result, also where it left no trajectory", async () => {
    const result = (name, more) =>
      JSON.stringify({ task_name: name, trial_name: `${name}__1`, verifier_result: null, ...more });
    const runs = await runsIn({
      "job/config.json": "{}",
      "job/result.json": '{"n_total_trials":2}',
      "job/a__1/agent/trajectory.json": recordsOf("atif"),
      "job/a__1/result.json": result("a", { verifier_result: { rewards: { reward: 1 } } }),
      "job/a__1/verifier/reward.txt": "1",
      "job/b__1/result.json": result("b", { exception_info: { exception_type: "AgentTimeoutError" } }),
    });
    expect(runs).toMatchObject([
      { task: "a", passed: true },
      { task: "b", causes: ["abort"] },
    ]);
  });
});

test.each([
  ["NFC", "NFD"],
  ["NFD", "NFC"],
])("a table in %s finds an id and a file in %s", (inTable, inRuns) => {
  const table = readOutcomeTable("session,outcome\ncafé,fail\nrésumé,pass".normalize(inTable), "outcomes.csv");
  const sessions = [
    { id: "café".normalize(inRuns), file: "one.jsonl" },
    { id: "two", file: "runs/résumé.jsonl".normalize(inRuns) },
  ];
  expect(matchOutcomes(sessions, [table]).rows.map(({ passed }) => passed)).toEqual([false, true]);
});
