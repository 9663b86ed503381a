import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { machineOf } from "../../../src/live/forwarding.ts";
import { append, failing, fine, jsonl, prompt, times } from "../../support/agents.ts";
import { DATA, dataPath } from "../../support/data.ts";
import { createDatabase, exportOf } from "../../support/opencode.ts";
import { SAMPLES } from "../../support/samples.ts";
import { FIXTURES } from "../../support/traces.ts";
import { expectAsLocal, PATIENCE, TIMEOUT_MS, team } from "./team.ts";

test("every format arrives with the verdicts that it has at home, and is sent once", {
  timeout: TIMEOUT_MS,
}, async () => {
  const all = await team();
  for (const [format, text] of Object.entries(FIXTURES))
    writeFileSync(join(all.traces, `${format}.jsonl`), text.replaceAll('"s1"', `"${format}"`));
  cpSync("public/samples", join(all.traces, "samples"), { recursive: true });
  expect((await all.once()).code).toBe(0);
  expect(await expectAsLocal(all)).toBeGreaterThan(25);
  expect(new Set((await all.server.sessions()).map(machineOf))).toEqual(new Set(["ada-laptop"]));
  expect((await all.once()).stdout).toContain("Sent 0 events");
});

test.runIf(DATA)(
  "real samples arrive with the verdicts that they have at home",
  { timeout: 3 * TIMEOUT_MS },
  async () => {
    const all = await team();
    for (const name of ["samples", "new-samples"])
      cpSync(dataPath("formats", name), join(all.traces, name), { recursive: true });
    expect((await all.once()).code).toBe(0);
    expect(await expectAsLocal(all)).toBeGreaterThan(40);
  },
);

test("kills, restarts and lost answers lose and double nothing", { timeout: TIMEOUT_MS }, async () => {
  const all = await team();
  const file = join(all.traces, "run.jsonl");
  let [steps, answers] = [0, 0];
  const work = (count) =>
    append(
      file,
      times(count, () => (++steps % 50 < 40 ? fine(steps, { output: "x y ".repeat(500) }) : failing())),
    );
  all.losesAnswer = () => ++answers % 3 === 0;
  append(file, [prompt("Tidy the modules")]);
  work(600);
  let forwarder = all.follow();
  await expect.poll(() => all.batches.length, { ...PATIENCE, interval: 5 }).toBeGreaterThan(0);
  await forwarder.kill();
  work(7);
  forwarder = all.follow();
  await all.shows([607]);
  await all.server.stop("SIGKILL");
  work(20);
  await all.restart();
  await all.shows([627]);
  const line = jsonl([fine(0)]);
  appendFileSync(file, line.slice(0, 30));
  await forwarder.kill();
  all.follow();
  appendFileSync(file, line.slice(30));
  await all.shows([628]);
  await expectAsLocal(all);
  expect(new Set(all.batches.filter(({ replaces }) => replaces).map(({ to }) => to.hash)).size).toBe(1);
  expect(all.batches.at(-1).events.length).toBeLessThan(5);
});

test("files that grow in pieces, cut anywhere, end with the same verdicts", { timeout: 3 * TIMEOUT_MS }, async () => {
  const all = await team();
  const made = Object.entries(FIXTURES).map(([format, text]) => Buffer.from(text.replaceAll('"s1"', `"${format}"`)));
  const real = SAMPLES.filter(({ file }) => /claude|codex|gemini|copilot|opencode/.test(file));
  const files = [...made, ...real.map(({ path }) => readFileSync(path))];
  const PIECES = 8;
  let forwarder = all.follow();
  for (let piece = 0; piece < PIECES; piece++) {
    const before = all.batches.length;
    for (const [at, bytes] of files.entries()) {
      const cut = (count) => Math.floor((bytes.length * count) / PIECES);
      appendFileSync(join(all.traces, `${at}.jsonl`), bytes.subarray(cut(piece), cut(piece + 1)));
    }
    await expect.poll(() => all.batches.length, PATIENCE).toBeGreaterThan(before + 3);
    if (piece !== 4) continue;
    await forwarder.kill();
    forwarder = all.follow();
  }
  await expectAsLocal(all);
});

test("of a file that is written whole at each step, only the change is sent", { timeout: TIMEOUT_MS }, async () => {
  const all = await team();
  const chat = (steps, last = "fine") => {
    const step = (n) => [
      {
        role: "assistant",
        tool_calls: [{ id: `c${n}`, function: { name: "bash", arguments: `{"command":"cat ${n}"}` } }],
      },
      { role: "tool", tool_call_id: `c${n}`, content: n === steps ? last : "fine" },
    ];
    const messages = [{ role: "user", content: "Read them" }, ...times(steps, step).flat()];
    writeFileSync(join(all.traces, "chat.json"), JSON.stringify({ messages }, null, 1));
    return all.shows([steps]);
  };
  all.follow();
  for (const steps of [200, 201, 240]) await chat(steps);
  const before = all.batches.length;
  await chat(241, "still running");
  await chat(242);
  await chat(243, "Error: no such file");
  expect(all.batches.slice(before).flatMap(({ events }) => events).length).toBeLessThan(80);
  await expectAsLocal(all);
  await chat(3);
  await expectAsLocal(all);
});

test("OpenCode's database is followed step by step", { timeout: TIMEOUT_MS }, async () => {
  const all = await team();
  const { save } = createDatabase(join(all.traces, "opencode.db"));
  const session = exportOf("ses_one");
  all.follow();
  for (let count = 1; count <= session.messages.length; count++) {
    const before = all.batches.length;
    save({ ...session, messages: session.messages.slice(0, count) });
    await expect.poll(() => all.batches.length, PATIENCE).toBeGreaterThan(before);
  }
  save(exportOf("ses_child", { parentID: "ses_one" }));
  expect(await expectAsLocal(all)).toBe(1);
});
