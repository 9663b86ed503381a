import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { append, failing, fine, prompt, times } from "../../support/agents.ts";
import { driftwatch } from "../../support/cli.ts";
import { listen } from "../../support/webhook.ts";
import { PATIENCE, serving, TIMEOUT_MS, team } from "./team.ts";

test("history that a machine brings raises no alert, and what is stuck now does", { timeout: TIMEOUT_MS }, async () => {
  const hook = await listen();
  onTestFinished(hook.close);
  const all = await team(...hook.args);
  const stuck = (text, time) =>
    append(join(all.traces, `${text}.jsonl`), [prompt(text, { time }), ...times(12, () => failing({ time }))]);
  stuck("Yesterday", Date.now() - 86_400_000);
  await all.once();
  stuck("Now", Date.now());
  await all.once();
  await expect.poll(() => hook.heard.map(({ task }) => task), PATIENCE).toEqual(["Now"]);
  const [{ link, machine }] = hook.heard;
  const { key } = (await all.server.sessions()).find(({ title }) => title === "Now");
  expect([machine, decodeURIComponent(link)]).toEqual([
    "ada-laptop",
    `https://watch.example/#view=session&session=${key}`,
  ]);
});

test("a session that was forgotten stays so until it goes on", { timeout: TIMEOUT_MS }, async () => {
  const all = await team();
  const file = join(all.traces, "run.jsonl");
  append(file, [prompt("Tidy"), ...times(3, fine)]);
  await all.once();
  await driftwatch(["forget", "--all"], { home: all.server.home });
  await all.once();
  await all.shows([]);
  append(file, [fine(4)]);
  await all.once();
  await all.shows([4]);
});

test("events that make no sense are skipped with a warning", { timeout: TIMEOUT_MS }, async () => {
  const server = await serving([]);
  const call = { type: "call", id: "1", name: "bash", input: { command: "ls" }, time: "soon" };
  const odd = [{ type: "checkpoint", kept: [1] }, { type: "constructor" }, { type: "prompt", text: 7 }];
  const batch = { machine: "m", key: "k", path: "a.jsonl", format: "trace", from: null, replaces: true, age: 0 };
  const events = [...odd, call, { type: "replay", to: 9 }];
  await server.post("/api/forward", { ...batch, to: { version: 1, count: 1, hash: "h" }, events });
  await expect
    .poll(server.sessions, PATIENCE)
    .toMatchObject([{ steps: 1, warnings: [expect.stringContaining("Skipped forwarded")] }]);
  expect((await server.post("/api/forward", { ...batch, machine: "a/b" })).status).toBe(400);
});
