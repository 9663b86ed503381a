import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { serve } from "../support/server.ts";

const found = spawnSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" });

async function python(url, token, script) {
  const env = { PYTHONPATH: resolve("examples"), DRIFTWATCH_URL: url, DRIFTWATCH_TOKEN: token };
  const whole = `import os, time, driftwatch\nclient = driftwatch.Client()\n${script.replace(/^ {6}/gm, "")}`;
  return promisify(execFile)(found.stdout.trim(), ["-B", "-c", whole], { env });
}

async function serving() {
  const server = await serve();
  onTestFinished(() => server.stop().then(() => rmSync(server.home, { recursive: true })));
  return server;
}

async function standIn(listener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const stepsOn = async (server) => Object.fromEntries((await server.sessions()).map(({ id, steps }) => [id, steps]));

describe.skipIf(found.status !== 0)("the Python client", { timeout: 60_000 }, () => {
  test("batches, and counts each step once though answers are lost", async () => {
    const server = await serving();
    let requests = 0;
    const url = await standIn(async (request, response) => {
      const headers = { "Idempotency-Key": request.headers["idempotency-key"] };
      const answer = await server.fetch(request.url, { method: "POST", headers, body: await buffer(request) });
      if (++requests % 2 === 1) response.destroy();
      else response.writeHead(answer.status).end(await answer.text());
    });
    const script = `
      sessions = [client.session(name) for name in "ab"]
      for n in range(1000):
          sessions[n % 2].tool("read", {"path": f"{n}.py"}, "x" * 500, ok=True)
      print(client.flush(30))`;
    expect((await python(url, server.token, script)).stdout).toBe("True\n");
    expect(await stepsOn(server)).toEqual({ a: 500, b: 500 });
    expect(requests).toBeLessThan(40);
  });

  test("gives each session its own verdict, and forgets it at the next prompt", async () => {
    const server = await serving();
    const script = `
      stuck, fine = client.session("stuck"), client.session("fine")
      for n in range(20):
          stuck.tool("bash", {"command": "npm test"}, "1 failed", ok=False)
          fine.tool("read", {"path": f"{n}.py"}, f"text {n}", ok=True)
      print(stuck.verdict(20)["action"], fine.verdict(20)["action"])
      stuck.user("Try the other one")
      print(stuck._client.flush() and stuck.verdict())`;
    expect((await python(server.origin, server.token, script)).stdout).toMatch(/^(correct|escalate) continue\n\{\}\n$/);
  });

  test("waits for a verdict that it has just asked for without waiting", async () => {
    const script = `
      session = client.session()
      session.tool("read", {"path": "a.py"}, "text", ok=True)
      with client._changed:  # keeps the sending thread back until the wait begins
          print(session.verdict(), session.verdict(wait=30).get("action"))`;
    const server = await serving();
    expect((await python(server.origin, server.token, script)).stdout).toBe("{} continue\n");
  });

  test("takes any value, loses only a line that is refused, and works after a fork", async () => {
    const server = await serving();
    const script = `
      class Odd:
          def __repr__(self): raise RuntimeError
      loop = []; loop.append(loop)
      session = client.session("odd")
      for value in [loop, {(1, 2): b"\\xff"}, float("nan"), "\\ud800", object(), "x" * 9_000_000, Odd()]:
          session.tool("run", value, value)
      session.send(7)
      session.tool("run", {}, "after")
      if os.fork() == 0:
          client.session("child").tool("run", {}, "ok")
      else:
          os.wait()`;
    const { stderr } = await python(server.origin, server.token, script);
    expect(await stepsOn(server)).toEqual({ odd: 7, child: 1 });
    expect(stderr).toMatch(/a step was dropped/);
    expect(stderr).toMatch(/refused with 400/);
  });

  test("ends its work and its program though the server never answers", async () => {
    const script = `
      driftwatch.TIMEOUT_SECONDS = 3600
      session = client.session()
      for n in range(2000):
          session.tool("read", {"n": n}, "ok")
          assert session.verdict(wait=0.5) == {}
      print("done")`;
    expect((await python(await standIn(() => {}), "", script)).stdout).toBe("done\n");
  });
});
