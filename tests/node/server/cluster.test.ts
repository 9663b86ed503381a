// Nodes on one PostgreSQL, as a load balancer would use them.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { answered, intoDoubt, TASK, verdict } from "../../judge/support.ts";
import { failing, fine, jsonl, prompt, times } from "../../support/agents.ts";
import { driftwatch, scratch } from "../../support/cli.ts";
import { modelServer } from "../../support/model-server.ts";
import { describeOnPostgres } from "../../support/postgres-suite.ts";
import { run } from "../../support/run.ts";
import { serve } from "../../support/server.ts";
import { listen } from "../../support/webhook.ts";

const PATIENT = { timeout: 20_000, interval: 200 };

describeOnPostgres((postgres) => {
  async function cluster(count, args = [], more = {}) {
    const url = await postgres.database();
    const env = { DRIFTWATCH_DATABASE: url.replace("test@", "test:hunter2@"), DRIFTWATCH_TOKEN: "t".repeat(40) };
    const start = async () => {
      const node = await serve(args, { env: { ...env, ...more } });
      onTestFinished(async () => {
        await node.stop("SIGKILL");
        rmSync(node.home, { recursive: true });
        expect(node.output()).not.toContain("hunter2");
      });
      return node;
    };
    return { nodes: await Promise.all(times(count, start)), start, url, env };
  }
  const push = (node, lines, key) =>
    node.fetch("/api/events", { method: "POST", body: jsonl(lines), headers: { "Idempotency-Key": key } });

  test("killing nodes and the database under load loses and doubles no step, and changes no assessment", async () => {
    const { nodes, start } = await cluster(3);
    const steps = run("(read, search, edit, test fail, edit, test ok, read, test fail ×7, build) ×400");
    let [isOver, retries, acknowledged] = [false, 0, 0];
    const agent = async (at) => {
      const session = { id: `session-${at}`, sent: [], answers: [] };
      for (let n = 0; !isOver; n++) {
        const line = {
          type: "tool",
          ...steps[(at + n) % steps.length],
          id: `${n}`,
          session: session.id,
          time: 1.7e12 + 1000 * n,
        };
        for (let attempt = 0; session.answers.length === n; attempt++) {
          const response = await push(nodes[(at + n + attempt) % 3], [line], `${n}`).catch(() => undefined);
          const answer = await response?.json().catch(() => undefined);
          if (answer && response.ok) session.answers.push(answer);
          else {
            if (answer) expect([response.status, response.headers.get("Retry-After")]).toEqual([503, "1"]);
            retries += 1;
            await sleep(100);
          }
        }
        session.sent.push(line);
        acknowledged += 1;
      }
      return session;
    };
    const progress = () =>
      expect
        .poll(
          (
            (from) => () =>
              acknowledged - from
          )(acknowledged),
          PATIENT,
        )
        .toBeGreaterThan(200);
    const agents = Promise.all(times(24, agent));
    try {
      for (const victim of [0, "database", 1, 2]) {
        await progress();
        await (victim === "database" ? postgres.crash() : nodes[victim].stop("SIGKILL"));
        if (victim === "database") await postgres.start();
        else nodes[victim] = await start();
      }
      await progress();
    } finally {
      isOver = true;
    }
    const sessions = await agents;
    expect(retries).toBeGreaterThan(0);

    const folder = scratch();
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const { id, sent } of sessions) writeFileSync(join(folder, `${id}.jsonl`), jsonl(sent));
    const { stdout } = await driftwatch(["analyze", "--json", folder], { home: folder });
    const reports = new Map(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
        .map((report) => [report.id, report]),
    );
    for (const { id, answers } of sessions) {
      const { actions, risk } = reports.get(id);
      expect(answers).toMatchObject(
        actions.map((action, n) => ({ step: n + 1, action, risk: expect.closeTo(risk[n], 5) })),
      );
    }
    const brief = ({ id, steps, incidents }) => [id, steps, incidents.map(({ kind, from, to }) => [kind, from, to])];
    const expected = [...reports.values()].map(brief).sort();
    expect(expected.flatMap(([, , incidents]) => incidents).length).toBeGreaterThan(0);
    for (const node of nodes) {
      await expect.poll(async () => (await node.sessions()).map(brief).sort(), PATIENT).toEqual(expected);
    }
    for (const { id, following } of await nodes[0].sessions()) {
      const [, ...stored] = (await nodes[1].textOf(following.files[0])).trim().split("\n");
      expect(stored.map((line) => JSON.parse(line))).toEqual(sessions.find((session) => session.id === id).sent);
    }
  }, 240_000);

  test("spans that reach different nodes, in any order and twice, count once in their session", async () => {
    const { nodes, url } = await cluster(2);
    const text = (fields) => Object.entries(fields).map(([key, stringValue]) => ({ key, value: { stringValue } }));
    const span = (trace, n) => ({
      ...{ traceId: `${trace}`.padStart(32, "0"), spanId: `${n}`.padStart(16, "0"), name: "span" },
      ...{
        startTimeUnixNano: `${1.7e9 + 10 * trace + n}000000000`,
        endTimeUnixNano: `${1.7e9 + 10 * trace + n}500000000`,
      },
      attributes: text(n === 4 ? { "gen_ai.conversation.id": `chat-${trace % 2}` } : { "gen_ai.tool.name": "bash" }),
    });
    const requests = [1, 4, 2, 3, 1, 2, 4, 3].map(async (n, at) => {
      const spans = times(10, (trace) => span(at % 3 ? trace : 11 - trace, n));
      return (await nodes[at % 2].post("/v1/traces", { resourceSpans: [{ scopeSpans: [{ spans }] }] })).status;
    });
    expect(new Set(await Promise.all(requests))).toEqual(new Set([200]));
    expect((await postgres.query("SELECT 1 FROM driftwatch.logs", url)).rowCount).toBe(2);
    for (const node of nodes) {
      const steps = async () => (await node.sessions()).map(({ id, steps }) => [id, steps]).sort();
      await expect.poll(steps, PATIENT).toEqual([
        ["chat-0", 15],
        ["chat-1", 15],
      ]);
    }
  });

  test("one node analyses a session, all show it live, and its alert is posted once", async () => {
    const webhook = await listen();
    onTestFinished(webhook.close);
    const { nodes } = await cluster(2, webhook.args);
    await push(nodes[0], [prompt("Mend the tests", { session: "s" }), fine(1, { session: "s" })], "first");
    await expect.poll(nodes[1].sessions, PATIENT).toMatchObject([{ id: "s", steps: 1 }]);
    const answer = await (
      await push(
        nodes[1],
        times(12, () => failing({ session: "s" })),
        "second",
      )
    ).json();
    expect(answer).toMatchObject({ step: 13, incident: { kind: "loop" } });
    await expect.poll(nodes[1].sessions, PATIENT).toMatchObject([{ steps: 13, state: "stuck" }]);
    await expect.poll(() => webhook.heard.length, PATIENT).toBe(1);
    await sleep(1500);
    expect(webhook.heard).toHaveLength(1);
  });

  test("a second opinion that one node took is observed by the node that takes over", async () => {
    const model = await modelServer(() => verdict(0.05));
    onTestFinished(model.close);
    const { nodes } = await cluster(2, ["--judge"], model.env.openai);
    const steps = intoDoubt();
    await push(nodes[0], [prompt(TASK), ...steps], "1");
    await answered(model);
    const judged = await (await push(nodes[1], [failing()], "2")).json();
    await nodes[0].stop();
    const opinions = async () => (await nodes[1].sessions())[0].following.files[0].opinions;
    await expect.poll(opinions, PATIENT).toMatchObject([{ step: steps.length + 1, stuck: 0.05 }]);
    expect(await (await push(nodes[1], [failing()], "2")).json()).toEqual(judged);
  });

  test("a node that is frozen loses its sessions, and one that is told to stop saves them and exits 0", async () => {
    const { nodes, env } = await cluster(2);
    const step = async (node, n) => (await (await push(node, [fine(n, { session: "s" })], `${n}`)).json()).step;
    await step(nodes[0], 1);
    nodes[0].child.kill("SIGSTOP");
    expect(await step(nodes[1], 2)).toBe(2);
    nodes[0].child.kill("SIGCONT");
    expect([await step(nodes[0], 3), await step(nodes[1], 4)]).toEqual([3, 4]);
    await Promise.all(nodes.map((node) => node.stop()));
    expect(nodes.map(({ child }) => child.exitCode)).toEqual([0, 0]);
    const { stdout } = await driftwatch(["search", "module", "--json"], { home: nodes[0].home, env });
    expect(stdout.trim().split("\n")).toHaveLength(4);
  });
});
