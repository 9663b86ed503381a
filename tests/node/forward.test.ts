import { once } from "node:events";
import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { machineOf } from "../../src/live/forwarding.ts";
import { append, failing, fine, jsonl, prompt, times } from "../support/agents.ts";
import { driftwatch, scratch, start } from "../support/cli.ts";
import { DATA, dataPath } from "../support/data.ts";
import { createDatabase, exportOf } from "../support/opencode.ts";
import { claudeReply, claudeUser, toolResult, toolUse } from "../support/records.ts";
import { SAMPLES } from "../support/samples.ts";
import { createToken, serve } from "../support/server.ts";
import { FIXTURES } from "../support/traces.ts";
import { listen } from "../support/webhook.ts";

const PATIENCE = { timeout: 30_000, interval: 100 };
const TIMEOUT_MS = 120_000;

function folder() {
  const path = scratch();
  onTestFinished(() => rmSync(path, { recursive: true, force: true, maxRetries: 3 }));
  return path;
}

async function serving(args, options = {}) {
  const server = await serve(args, { home: folder(), ...options });
  onTestFinished(() => server.stop());
  return server;
}

/** A team's server, and a laptop that reaches it through a relay which notes each batch and can lose answers. */
async function team(...more) {
  const args = ["--public-url", "https://watch.example", ...more];
  const state = { server: await serving(args), batches: [], losesAnswer: () => false, traces: folder() };
  const { home, port } = state.server;
  const relay = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    const { authorization = "" } = request.headers;
    const init = { method: "POST", body, headers: { authorization, "content-encoding": "gzip" } };
    const answer = body && (await fetch(state.server.origin + request.url, init).catch(() => undefined));
    if (answer && request.url === "/api/forward") state.batches.push(JSON.parse(gunzipSync(body).toString()));
    if (!answer || state.losesAnswer()) response.destroy();
    else response.writeHead(answer.status).end(await answer.text());
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => relay.close().closeAllConnections());
  const laptop = { home: folder(), env: { DRIFTWATCH_TOKEN: await createToken(state.server, "laptops", "ingest") } };
  const command = ["forward", `http://127.0.0.1:${relay.address().port}`, state.traces, "--machine", "ada-laptop"];
  return Object.assign(state, {
    once: (...more) => driftwatch([...command, "--once", ...more], laptop),
    follow() {
      const child = start(command, laptop);
      const closed = once(child, "close");
      const kill = () => child.kill("SIGKILL") && closed;
      onTestFinished(kill);
      return { kill, closed };
    },
    async restart() {
      state.server = await serving(args, { home, port });
    },
    steps: async () => (await state.server.sessions()).map(({ steps }) => steps).sort((a, b) => a - b),
    shows: (steps) => expect.poll(state.steps, PATIENCE).toEqual(steps),
  });
}

const verdicts = (sessions) =>
  sessions
    .map(({ id, format, steps, statuses, tokens, turn, action, escalated, incidents, review, startedAt }) =>
      JSON.stringify({
        ...{
          id,
          format,
          steps,
          statuses,
          tokens,
          turn,
          action,
          escalated,
          startedAt,
          review: [review.passed, review.issues.map(({ rule }) => rule)],
        },
        incidents: incidents.map(({ kind, from, to, raisedAt }) => [kind, from, to, raisedAt]),
      }),
    )
    .sort();

/** The server has the same sessions and verdicts as one that follows the folder itself. */
async function expectAsLocal({ server, traces }) {
  const local = await serving([traces]);
  await expect.poll(async () => (await (await local.fetch("/api/sessions")).json()).unread, PATIENCE).toBe(0);
  const expected = verdicts(await local.sessions());
  await expect.poll(async () => verdicts(await server.sessions()), PATIENCE).toEqual(expected);
  return expected.length;
}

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

const START = Date.now() - 600_000;
const turn = (n, text = `Task ${n}`) =>
  [claudeUser(text), claudeReply([toolUse(`t${n}`)], { id: `m${n}` }), claudeUser([toolResult(`t${n}`)])].map(
    (line, at) => ({ ...line, uuid: `${n}-${at}`, timestamp: new Date(START + 9000 * n + at).toISOString() }),
  );
function write({ traces }, name, sessionId, lines, fields = {}) {
  mkdirSync(dirname(join(traces, name)), { recursive: true });
  appendFileSync(join(traces, name), jsonl(lines.flat().map((line) => ({ ...line, sessionId, ...fields }))));
}
const SUB_AGENT = { isSidechain: true, agentId: "scout" };

test("sub-agents join their session, and what a fork copied counts once", { timeout: TIMEOUT_MS }, async () => {
  const all = await team();
  write(all, "p/fork.jsonl", "b", [turn(1), turn(2), turn(4)]);
  all.follow();
  await all.shows([3]);
  write(all, "p/a.jsonl", "a", [turn(1), turn(2), turn(3)]);
  write(all, "p/a/subagents/agent-scout.jsonl", "a", [turn(5)], SUB_AGENT);
  await all.shows([1, 4]);
  write(all, "p/fork.jsonl", "b", [turn(6)]);
  await all.shows([2, 4]);
  await expectAsLocal(all);
});

test("shared history still counts once when a fork's original goes on later", { timeout: TIMEOUT_MS }, async () => {
  const all = await team();
  write(all, "p/a.jsonl", "a", [turn(1), turn(2)]);
  write(all, "p/b.jsonl", "b", [turn(1), turn(2), turn(3)]);
  await all.once();
  await all.shows([1, 2]);
  write(all, "p/a.jsonl", "a", [turn(4)]);
  await all.once();
  await all.shows([1, 3]);
});

test.for(["follows", "starts again"])(
  "a fork that was sent while it held only copies is cut when it goes on, and `forward` %s",
  { timeout: TIMEOUT_MS },
  async (how) => {
    const all = await team();
    write(all, "p/fork.jsonl", "b", [turn(1)]);
    const forwarder = all.follow();
    await all.shows([1]);
    write(all, "p/a.jsonl", "a", [turn(1), turn(2), turn(3)]);
    await all.shows([1, 2]);
    if (how === "starts again") await forwarder.kill().then(() => all.follow());
    write(all, "q/other.jsonl", "c", [turn(11)]);
    await all.shows([1, 1, 2]);
    write(all, "p/fork.jsonl", "b", [turn(2), turn(4), turn(5)]);
    await all.shows([1, 2, 3]);
  },
);

test("a secret leaves neither before it is named, nor from a sub-agent, nor after a restart", {
  timeout: TIMEOUT_MS,
}, async () => {
  const all = await team();
  const secret = "tr0ub4dor-horse";
  const name = "-home-grace-shop/a";
  write(all, `${name}.jsonl`, "a", [turn(1, `Try ${secret}`), turn(2, `DB_PASSWORD=${secret}`)], {
    cwd: "/home/grace/shop",
  });
  await all.once();
  write(all, `${name}/subagents/agent-scout.jsonl`, "a", [turn(3, `./unlock ${secret}`)], SUB_AGENT);
  await all.once();
  await all.shows([3]);
  const sent = JSON.stringify(all.batches);
  expect(sent).toContain("./unlock [masked");
  expect(sent).not.toMatch(/tr0ub4dor|grace/);
});

test("a first sync learns from all of a file: its end, and what it copied", { timeout: TIMEOUT_MS }, async () => {
  const all = await team();
  const naming = turn(1, "DB_PASSWORD=tr0ub4dor-horse");
  write(all, "p/a.jsonl", "a", [naming, turn(2)]);
  write(all, "p/fork.jsonl", "b", [naming, turn(3, "./unlock tr0ub4dor-horse")]);
  const filling = times(8, (n) => turn(10 + n, "Go on. ".repeat(10_000)));
  write(all, "p/long.jsonl", "c", [turn(4, "./open sw0rdfish-pie"), ...filling, turn(30, "PASSWORD=sw0rdfish-pie")]);
  await all.once();
  await all.shows([1, 2, 10]);
  expect(all.batches.filter(({ path }) => path.endsWith("long.jsonl")).length).toBeGreaterThan(1);
  const sent = JSON.stringify(all.batches);
  expect(sent.match(/\.\/(?:unlock|open) \S+/g).sort()).toEqual(["./open [masked", "./unlock [masked"]);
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

test("a revoked token ends the command, and plain HTTP to another machine is refused", {
  timeout: TIMEOUT_MS,
}, async () => {
  const all = await team();
  await driftwatch(["token", "revoke", "laptops"], { home: all.server.home });
  expect(await all.once()).toMatchObject({ code: 2, stderr: expect.stringContaining("may have been revoked") });
  const { tokenFor } = await import("../../src/node/forward/token.ts");
  expect(() => tokenFor("http://watch.example", {})).toThrow(/unencrypted/);
  expect(() => tokenFor("http://watch.example", { allowHttp: true })).not.toThrow();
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
