import { once } from "node:events";
import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished } from "vitest";
import { jsonl } from "../../support/agents.ts";
import { driftwatch, scratch, start } from "../../support/cli.ts";
import { claudeReply, claudeUser, toolResult, toolUse } from "../../support/records.ts";
import { createToken, serve } from "../../support/server.ts";

export const PATIENCE = { timeout: 30_000, interval: 100 };
export const TIMEOUT_MS = 120_000;

function folder() {
  const path = scratch();
  onTestFinished(() => rmSync(path, { recursive: true, force: true, maxRetries: 3 }));
  return path;
}

export async function serving(args, options = {}) {
  const server = await serve(args, { home: folder(), ...options });
  onTestFinished(() => server.stop());
  return server;
}

/** A team's server, and a laptop that reaches it through a relay which notes each batch and can lose answers. */
export async function team(...more) {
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
export async function expectAsLocal({ server, traces }) {
  const local = await serving([traces]);
  await expect.poll(async () => (await (await local.fetch("/api/sessions")).json()).unread, PATIENCE).toBe(0);
  const expected = verdicts(await local.sessions());
  await expect.poll(async () => verdicts(await server.sessions()), PATIENCE).toEqual(expected);
  return expected.length;
}

const START = Date.now() - 600_000;
export const turn = (n, text = `Task ${n}`) =>
  [claudeUser(text), claudeReply([toolUse(`t${n}`)], { id: `m${n}` }), claudeUser([toolResult(`t${n}`)])].map(
    (line, at) => ({ ...line, uuid: `${n}-${at}`, timestamp: new Date(START + 9000 * n + at).toISOString() }),
  );
export function write({ traces }, name, sessionId, lines, fields = {}) {
  mkdirSync(dirname(join(traces, name)), { recursive: true });
  appendFileSync(join(traces, name), jsonl(lines.flat().map((line) => ({ ...line, sessionId, ...fields }))));
}
export const SUB_AGENT = { isSidechain: true, agentId: "scout" };
