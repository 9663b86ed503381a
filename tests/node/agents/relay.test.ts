import { execFile } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../support/cli.ts";

/** What the relay prints when a server answers thus. It rejects unless the relay exits with 0. */
async function relayed(answer, { payload = "{}", token = "token" } = {}) {
  const [server, folder] = [createServer(answer).listen(0, "127.0.0.1"), scratch()];
  onTestFinished(() => {
    server.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  });
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/hook`;
  if (!answer) server.close();
  writeFileSync(join(folder, "token"), "secret\n");
  const running = promisify(execFile)(process.execPath, ["dist/relay/relay.cjs", url, join(folder, token)]);
  running.child.stdin.end(payload);
  const { stdout, stderr } = await running;
  return stdout + stderr;
}

test("posts a large payload whole, with the token, and prints the answer", async () => {
  const payload = JSON.stringify({ output: "é😀".repeat(200_000) });
  const echo = async (request, response) =>
    response.end(JSON.stringify([request.url, request.headers.authorization, (await text(request)) === payload, "é"]));
  expect(JSON.parse(await relayed(echo, { payload }))).toEqual(["/hook", "Bearer secret", true, "é"]);
});

test.each([
  ["is down", undefined],
  ["is frozen", () => {}],
  ["refuses", (_, response) => response.writeHead(401).end('{"error":"no"}')],
  ["is another program", (_, response) => response.end("<html>")],
  ["hangs up", (request) => request.socket.destroy()],
])("says nothing when the server %s", async (_, answer) => {
  expect(await relayed(answer)).toBe("");
});

test("says nothing when the token has gone", async () => {
  expect(await relayed((_, response) => response.end("{}"), { token: "gone" })).toBe("");
});
