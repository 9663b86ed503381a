import { readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { append, failing, fine, jsonl, prompt, times } from "../../support/agents.ts";
import { driftwatch, scratch } from "../../support/cli.ts";
import { zip } from "../../support/packing.ts";
import { rawRequest, serve } from "../../support/server.ts";

const PATIENCE = { timeout: 15_000, interval: 25 };

async function follow(args, options?) {
  const server = await serve(args, options);
  onTestFinished(() => server.stop());
  const expectSessions = (...expected) =>
    expect
      .poll(async () => (await server.sessions()).sort((a, b) => a.key.localeCompare(b.key)), PATIENCE)
      .toMatchObject(expected);
  return { ...server, expectSessions };
}

const bytesOf = async (server, url) => (await server.fetch(url, { headers: { Range: "bytes=0-" } })).text();

test("a half-written line waits for its end", async () => {
  const file = join(scratch(), "trace.jsonl");
  const line = jsonl([fine(2)]);
  append(file, jsonl([prompt("Tidy up"), fine(1)]) + line.slice(0, 30));
  const server = await follow([file]);
  await server.expectSessions({ title: "Tidy up", steps: 1, state: "working", warnings: [] });
  append(file, line.slice(30));
  await server.expectSessions({ steps: 2, warnings: [] });
});

test("truncation, rewriting, rotation and deletion", async () => {
  const folder = scratch();
  const file = join(folder, "a.jsonl");
  append(file, [prompt("first"), ...times(5, fine)]);
  const server = await follow([folder]);
  await server.expectSessions({ title: "first", steps: 5 });
  const [{ following }] = await server.sessions();

  writeFileSync(file, jsonl([prompt("short"), fine(1)]));
  await server.expectSessions({ title: "short", steps: 1 });
  expect(await bytesOf(server, following.files[0].url)).toBe("");
  writeFileSync(file, jsonl([prompt("equal"), fine(1)]));
  await server.expectSessions({ title: "equal", steps: 1 });
  writeFileSync(file, jsonl([prompt("longer"), ...times(9, fine)]));
  await server.expectSessions({ title: "longer", steps: 9, warnings: [] });

  renameSync(file, join(folder, "b.jsonl"));
  append(file, [prompt("rotated"), fine(1)]);
  await server.expectSessions({ title: "rotated", steps: 1 }, { title: "longer", steps: 9 });
  rmSync(file);
  await server.expectSessions({ title: "rotated", state: "finished", following: { files: [] } }, { title: "longer" });
  renameSync(join(folder, "b.jsonl"), join(folder, "c.jsonl"));
  await server.expectSessions({ title: "rotated" }, { id: "c.jsonl", title: "longer" });
});

test("an edit in the middle of a file is noticed, also when it comes with an append", async () => {
  const file = join(scratch(), "trace.jsonl");
  const lines = (ok) => [...times(40, fine), fine(41, { ok, pad: ok ? "ab" : "a" }), ...times(40, fine)];
  append(file, lines(true));
  const server = await follow([file]);
  await server.expectSessions({ steps: 81 });
  append(file, [fine(82)]);
  await server.expectSessions({ steps: 82, statuses: { failed: 0 } });
  writeFileSync(file, jsonl([...lines(false), fine(82), fine(83)]), { flag: "r+" });
  await server.expectSessions({ steps: 83, statuses: { failed: 1 } });
});

test("the usual folders are followed, even those made later, and sub-agents join their parent", async () => {
  const server = await follow([]);
  const project = join(server.home, ".claude/projects/-shop");
  const line = (more) => ({
    type: "assistant",
    sessionId: "s",
    parentUuid: null,
    message: { content: [{ type: "tool_use", id: "1", name: "Read", input: {} }] },
    ...more,
  });
  append(join(project, "s.jsonl"), [line()]);
  await server.expectSessions({ id: "s", steps: 1 });
  append(join(project, "s/subagents/agent-x.jsonl"), [line({ isSidechain: true, agentId: "x" })]);
  append(join(server.home, ".codex/sessions/2026/01/02/rollout.jsonl"), [prompt("codex folder")]);
  append(join(server.home, ".gemini/tmp/p/chats/session.jsonl"), [prompt("gemini folder")]);
  append(join(server.home, ".gemini/tmp/p/other/session.jsonl"), [prompt("not a chat")]);
  append(join(server.home, ".mh/tasks/t/trace/trace.jsonl"), [prompt("task folder")]);
  await server.expectSessions(
    { id: "s", steps: 2, following: { files: [{}, {}] } },
    { title: "codex folder" },
    { title: "gemini folder" },
    { title: "task folder" },
  );
});

test("standard input is followed", async () => {
  const server = await follow(["-"]);
  server.child.stdin.write(jsonl([prompt("piped"), fine(1)]));
  await server.expectSessions({ title: "piped", steps: 1 });
  server.child.stdin.end(jsonl(times(12, () => failing())));
  await server.expectSessions({ steps: 13, state: "stuck" });
});

test("only followed traces are served, links and .. notwithstanding", async () => {
  const [folder, outside] = [scratch(), scratch()];
  append(join(outside, "private.jsonl"), [prompt("private")]);
  symlinkSync(join(outside, "private.jsonl"), join(folder, "link.jsonl"));
  symlinkSync(outside, join(folder, "linked"));
  writeFileSync(join(folder, "config.json"), '{"password":"private"}');
  append(join(folder, "inner/private.jsonl"), [prompt("public")]);
  const server = await follow([folder]);
  await server.expectSessions({ title: "public" });
  const [{ url }] = (await server.sessions())[0].following.files;
  expect(await bytesOf(server, url)).toContain("public");
  expect((await fetch(server.origin + url)).status).toBe(401);

  renameSync(join(folder, "inner"), join(scratch(), "moved"));
  symlinkSync(outside, join(folder, "inner"));
  expect(await bytesOf(server, url)).toBe("");
  await server.expectSessions({ title: "public", following: { files: [] } });
  for (const path of ["/../../package.json", "/%2e%2e/node/cli.js", `/api/files/..%2f..${outside}/private.jsonl`]) {
    expect(await rawRequest(server, path, { Range: "bytes=0-" }), path).toBeOneOf([400, 404]);
  }
});

test("the stream resumes with no gap and no repeat", async () => {
  const folder = scratch();
  for (const name of ["a", "b", "c"]) append(join(folder, `${name}.jsonl`), [prompt(name)]);
  const server = await follow([folder]);
  await server.expectSessions({}, {}, {});
  async function firstMessage(headers = {}) {
    let text = "";
    for await (const chunk of (await server.fetch("/api/stream", { headers })).body.pipeThrough(
      new TextDecoderStream(),
    )) {
      text += chunk;
      if (text.includes("\n\n")) break;
    }
    return { id: /^id: (.*)/m.exec(text)[1], ...JSON.parse(/^data: (.*)/m.exec(text)[1]) };
  }
  const { id, sessions } = await firstMessage();
  expect(sessions).toHaveLength(3);
  append(join(folder, "b.jsonl"), [fine(1)]);
  writeFileSync(join(folder, "c.jsonl"), "");
  await server.expectSessions({}, { steps: 1 });
  const missed = await firstMessage({ "Last-Event-ID": id });
  expect(missed).toMatchObject({ sessions: [{ title: "b", steps: 1 }], grown: [expect.stringContaining("b.jsonl")] });
  expect(missed.keys).toHaveLength(2);
  expect((await firstMessage({ "Last-Event-ID": "another-run:999999" })).sessions).toHaveLength(2);
});

test("a mistyped path is refused", async () => {
  const { code, stderr } = await driftwatch(["./rnus", "--no-open", "--port", "0"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("./rnus: no such file or directory")]);
});

test("an Inspect archive in a folder is shown, and a named file that gives no session says why", async () => {
  const folder = scratch();
  const { samples, ...header } = JSON.parse(readFileSync("tests/trace/fixtures/inspect.json", "utf8"));
  const members = { "header.json": JSON.stringify(header), "samples/1_epoch_1.json": JSON.stringify(samples[0]) };
  writeFileSync(join(folder, "run.eval"), zip(members));
  const archive = join(scratch(), "runs.zip");
  writeFileSync(archive, zip({ "a.jsonl": jsonl([fine(1)]) }));
  const server = await follow([folder, archive]);
  await server.expectSessions({ format: "inspect" });
  await expect.poll(server.output, PATIENCE).toMatch(/runs\.zip: .*unpack it first/);
});

test("the wall and `analyze` find the same incidents across a session's files", async () => {
  const folder = scratch();
  const at = (second) => ({ time: Date.now() - 60_000 + 1000 * second });
  const shell = (command, second) => failing({ input: { command }, output: "2 passed", ok: true, ...at(second) });
  const edit = fine(1, { name: "edit", ...at(2) });
  append(join(folder, "main.jsonl"), [shell("npm test", 1), shell("git push", 3)]);
  const loop = times(8, (n) => failing(at(3 + n)));
  append(join(folder, "sub.jsonl"), [{ type: "session", version: 1, parent: "main.jsonl" }, edit, ...loop]);
  const args = [folder, "--rules", resolve("examples/rules/test-before-push.yaml")];
  const report = JSON.parse((await driftwatch(["analyze", "--json", ...args])).stdout);
  const incidents = report.incidents.map(({ kind, from, to, evidence, open }) => ({ kind, from, to, evidence, open }));
  expect(incidents).toMatchObject([
    { kind: "rule", from: 3 },
    { kind: "loop", to: 11 },
  ]);
  await (await follow(args)).expectSessions({ steps: 11, incidents });
});
