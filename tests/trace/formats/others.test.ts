/** Formats that have no test file of their own. What all formats share is in ../conformance.test.ts. */

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { FORMATS } from "../../../src/trace/formats/index.ts";
import { zip, zstd } from "../../support/packing.ts";
import { FIXTURES, openFolder, recordsOf, seenInFile, statusesIn } from "../../support/traces.ts";

test("an Inspect archive whose members are zstd, in several frames, is read", async () => {
  const { samples, ...header } = recordsOf("inspect")[0];
  const sample = JSON.stringify(samples[0]);
  const frames = Buffer.concat([zstd(sample.slice(0, 99)), zstd(sample.slice(99))]);
  const archive = zip({ "samples/1_epoch_1.json": frames, "header.json": zstd(JSON.stringify(header)) }, 93);
  expect(await seenInFile(archive)).toEqual(await seenInFile(FIXTURES.inspect));
});

test("ATIF steps that are copied context count for nothing", async () => {
  const [trajectory] = recordsOf("atif");
  trajectory.steps[1].is_copied_context = true;
  expect(await seenInFile([trajectory])).toMatchObject({
    steps: [{ label: "cat sum.js" }],
    tokens: { total: 220 },
    cost: 0.25,
  });
});

describe("message lists", () => {
  const [{ messages }] = recordsOf("openai-chat");

  test("a log of requests that repeat the history is one session", async () => {
    const request = (length) => ({
      messages: messages.slice(0, length),
      response: {
        id: `r${length}`,
        choices: [{ message: messages[length] }],
        usage: { prompt_tokens: 10, completion_tokens: 1 },
      },
    });
    const { steps, notes } = await seenInFile([{ messages }]);
    expect(await seenInFile([request(2), request(4), request(6)])).toMatchObject({
      steps,
      notes,
      tokens: { total: 33 },
    });
  });

  test("runs that went the same way are separate sessions, as objects or as bare lists", async () => {
    for (const file of [[{ messages }, { traj: messages }], JSON.stringify([messages, messages])]) {
      expect((await openFolder({ file })).sessions.map(({ id, steps }) => [id, steps])).toEqual([
        ["file", 2],
        ["file#2", 2],
      ]);
    }
  });

  test("a message of an unknown role is skipped with a warning, in a conversation or on a line of its own", async () => {
    const all = [...messages, { role: "critic", content: "No" }];
    for (const file of [[{ messages: all }], all]) {
      expect((await seenInFile(file)).warnings).toEqual(["Skipped messages with the unknown role critic."]);
    }
  });

  test("a repeated id answers the latest reply's call, not an older one left unanswered", async () => {
    expect((await seenInFile(messages.toSpliced(3, 1))).steps.map((step) => step.output)).toEqual([undefined, "a - b"]);
  });

  test("mini-swe-agent 2 counts its actions once, and shows one that never ran apart", async () => {
    const actions = ["a", "b"].map((id) => ({ command: `run ${id}`, tool_call_id: id }));
    const answer = (tool_call_id, extra) => ({ role: "tool", tool_call_id, content: "", extra });
    const run = [
      { role: "assistant", content: null, tool_calls: [{ id: "a" }, { id: "b" }], extra: { actions } },
      answer("a", { returncode: 1 }),
      answer("b", { returncode: -1, exception_info: "action was not executed" }),
    ];
    expect(await statusesIn([{ trajectory_format: "mini-swe-agent-1.1", messages: run }])).toEqual([
      "failed",
      "refused",
    ]);
  });
});

test("an ATIF trajectory's embedded sub-agent hangs from its call", async () => {
  const [trajectory] = recordsOf("atif");
  trajectory.subagent_trajectories = [{ ...recordsOf("atif")[0], trajectory_id: "child" }];
  trajectory.steps[1].observation.results[0].subagent_trajectory_ref = [{ trajectory_id: "child" }];
  expect((await seenInFile([trajectory])).steps.map((step) => step.launchedAt)).toEqual([undefined, 1, 1, undefined]);
});

test("a step log may be a list of runs, and steps without content are no loop", async () => {
  const steps = Array(40).fill({ tool_ok: true, progress_delta: 0.1, has_user_msg: false, error_count_delta: 0 });
  const { sessions } = await openFolder({
    file: JSON.stringify([
      { run_id: "a", steps },
      { run_id: 7, steps },
    ]),
  });
  expect(sessions).toMatchObject([
    { id: "a", steps: 40, incidents: [] },
    { id: "7", steps: 40, incidents: [] },
  ]);
});

test("trace.jsonl from a shell script may spell its flags, numbers and types loosely", async () => {
  const line = { type: "Tool", name: "ls", ok: "false", tokens: "12", time: "1772359200" };
  expect(await seenInFile([line])).toMatchObject({
    tokens: { total: 12 },
    steps: [{ status: "failed", time: 1772359200000 }],
  });
});

test("a hook log forgets the input of a call that has no id once it has ended", () => {
  const reader = FORMATS.find(({ id }) => id === "hook-log").open(() => {}, {});
  for (const hook of ["call", "result"]) reader.read({ version: 1, session: "s", hook, name: "ls", input: {} });
  expect(reader.memory.answered.size).toBe(0);
});

describe("of several sessions in one file, only the forks are marked as such", () => {
  function forksIn(format, records) {
    const forks = [];
    const reader = FORMATS.find(({ id }) => id === format).open(
      (event) => event.forked && forks.push(event.session),
      {},
    );
    for (const record of records) reader.read(record);
    return forks;
  }

  test("in Qwen Code", () => {
    const line = (sessionId, forkedFrom) => ({ type: "user", sessionId, forkedFrom });
    expect(forksIn("qwen-code", [line("a", { sessionId: "first" }), line("a"), line("b")])).toEqual(["a"]);
  });

  test("in pi", () => {
    const fork = (id) => [
      { type: "session", id, parentSession: "first", timestamp: 2 },
      { type: "message", timestamp: 1 },
    ];
    expect(forksIn("pi", [...fork("a"), ...fork("b")])).toEqual(["a", "b"]);
  });
});

describe("the manual", () => {
  test("lists every format", () => {
    const page = readFileSync("docs/reference/formats.md", "utf8");
    expect(FORMATS.map(({ id }) => id).filter((id) => !page.includes(`| \`${id}\` |`))).toEqual([]);
  });

  test("has examples that read as it says", async () => {
    const page = readFileSync("docs/reference/trace-jsonl.md", "utf8");
    const [short, full] = await Promise.all(
      Array.from(page.matchAll(/```jsonl\n(.*?)```/gs), ([, text]) => seenInFile(text)),
    );
    expect(short).toMatchObject({ title: "Fix the failing test", steps: [{ label: "npm test", status: "failed" }] });
    expect(full).toMatchObject({ id: "run-7", turn: "finished", tokens: { total: 1250 }, warnings: [] });
    expect(full.steps).toMatchObject([{ status: "ok" }, { agent: "scout", launchedAt: 1 }]);
  });
});

test("trace.jsonl takes a status as programs commonly spell it", async () => {
  const lines = ["Failed", "error", "SUCCESS"].map((status) => ({ type: "tool", name: "look", output: "", status }));
  expect(await statusesIn(lines)).toEqual(["failed", "failed", "ok"]);
});

test("a stream's running total of tokens counts once, however long the turns", async () => {
  const reply = (id) => ({ type: "assistant", session_id: "s", message: { id, usage: { input_tokens: 1 } } });
  const turn = (outputTokens) => [
    ...Array.from({ length: 2100 }, (_, at) => reply(`${outputTokens}.${at}`)),
    { type: "result", subtype: "success", session_id: "s", modelUsage: { model: { outputTokens } } },
  ];
  expect((await seenInFile([...turn(10), ...turn(25)])).tokens.output).toBe(25);
});
