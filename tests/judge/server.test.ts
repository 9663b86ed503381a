import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { expect, it, onTestFinished, vi } from "vitest";
import { append, FAILURE, failing, fine, hookedAgent, jsonl, prompt, times } from "../support/agents.ts";
import { driftwatch, scratch } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { serve } from "../support/server.ts";
import { answered, intoDoubt, sentIn, TASK, until, verdict } from "./support.ts";

vi.setConfig({ testTimeout: 60_000 });

async function start(args, options) {
  const server = await serve(args, options);
  onTestFinished(() => server.stop());
  return server;
}

async function judged(answer, args = []) {
  const model = await modelServer(answer);
  onTestFinished(model.close);
  return { model, server: await start([...args, "--judge"], { env: model.env.openai }) };
}

const withSteps = (server, count) =>
  until(async () => (await server.sessions()).find(({ steps, statuses }) => steps === count && !statuses.pending));

it("keeps an opinion on a followed file apart from it, and every replay observes it", async () => {
  const [file, secret] = [join(scratch(), "trace.jsonl"), "kq7Vd02mXw9TzLp4"];
  const steps = intoDoubt([
    fine(0, { output: `DB_PASSWORD=${secret}` }),
    ...times(30, fine),
    fine(31, { output: secret }),
  ]);
  append(file, [prompt(TASK)]);
  const { model, server } = await judged(() => verdict(0.95), [file]);
  await withSteps(server, 0);
  await sleep(500);
  append(file, steps);
  await answered(model);
  expect(sentIn(model.requests[0]).find(({ step }) => step === 32).output).toMatch(/^\[masked/);
  append(file, [failing()]);
  const live = await withSteps(server, steps.length + 1);
  expect(live.action).toBe("correct");
  expect(readFileSync(file, "utf8")).toBe(jsonl([prompt(TASK), ...steps, failing()]));

  const { home } = server;
  const analysed = async (path, options) => JSON.parse((await driftwatch(["analyze", "--json", path], options)).stdout);
  const result = ({ risk, incidents }) => ({ risk, incidents });
  const replayed = result(await analysed(file, { home }));
  expect(replayed.incidents).toMatchObject([{ raisedAt: live.incidents[0].raisedAt }]);
  expect(result(await analysed(file))).not.toEqual(replayed);

  const exported = join(scratch(), "export.jsonl");
  await driftwatch(["export", file, "--format", "jsonl", "--output", exported], { home });
  expect(result(await analysed(exported))).toEqual(replayed);

  await server.stop();
  // Growth makes the restarted server read the file again from its start.
  append(file, "\n");
  const restarted = await start([file], { home });
  await sleep(1500);
  expect(await withSteps(restarted, live.steps)).toMatchObject({ belief: live.belief, incidents: live.incidents });

  // Another run under the same name takes none of it.
  writeFileSync(file, jsonl([prompt(TASK), ...times(live.steps, fine)]));
  expect((await analysed(file, { home })).incidents).toEqual([]);
  expect(model.requests).toHaveLength(1);
});

it("judges a pushed session, whose opinions go with it when it is forgotten", async () => {
  const { model, server } = await judged(() => verdict(0.05));
  const push = (lines) =>
    server.post(
      "/api/events",
      lines.map((line) => ({ ...line, session: "pushed" })),
    );
  const steps = intoDoubt();
  await push([prompt(TASK), ...steps]);
  await answered(model);
  await push([failing()]);
  const session = await withSteps(server, steps.length + 1);
  expect(session.action).toBe("continue");
  expect(session.following.files[0].opinions).toMatchObject([{ step: steps.length + 1, stuck: 0.05 }]);
  await server.stop();
  const kept = () => readdirSync(join(server.home, ".driftwatch/opinions"));
  expect(kept()).toHaveLength(1);
  expect((await driftwatch(["forget", "pushed"], { home: server.home })).code).toBe(0);
  expect(kept()).toEqual([]);
});

async function hookedIntoDoubt(server) {
  const agent = hookedAgent(server, "nudge", { transcript: true });
  await agent.prompt(TASK);
  for (let steps = 1; steps < 20; steps++) {
    await agent.run("npm test", FAILURE);
    await until(async () => (await server.sessions()).find(({ format }) => format === "claude-code"));
    if ((await withSteps(server, steps)).action === "gather") return { agent, steps };
  }
}

it("asks once for a hooked session, and both its hooks and its transcript take the answer", async () => {
  const { model, server } = await judged(() => verdict(0.95));
  const { agent, steps } = await hookedIntoDoubt(server);
  await answered(model);
  const { after } = await agent.run("npm test", FAILURE);
  expect(after.hookSpecificOutput.additionalContext).toContain("Driftwatch");
  expect(JSON.stringify(after)).not.toContain("failing test again");
  const session = await until(async () => (await server.sessions()).find(({ action }) => action === "correct"));
  expect(session).toMatchObject({ steps: steps + 1, format: "claude-code" });
  expect(model.requests).toHaveLength(1);

  const archived = join(scratch(), "moved.jsonl.gz");
  writeFileSync(archived, gzipSync(readFileSync(agent.path)));
  const { stdout } = await driftwatch(["analyze", "--json", archived], { home: server.home });
  expect(JSON.parse(stdout).incidents).toHaveLength(1);
});

it("asks once when the transcript is found only after its hooks were in doubt", async () => {
  const { model, server } = await judged(() => verdict(0.95));
  const agent = hookedAgent(server, "nudge");
  const elsewhere = hookedAgent({ home: scratch(), post: async () => Response.json({}) }, "nudge", {
    transcript: true,
  });
  await Promise.all([agent, elsewhere].map(({ prompt }) => prompt(TASK)));
  const run = () => Promise.all([agent, elsewhere].map(({ run }) => run("npm test", FAILURE)));
  const copy = () =>
    append(
      agent.path,
      readFileSync(elsewhere.path, "utf8").slice(existsSync(agent.path) ? readFileSync(agent.path, "utf8").length : 0),
    );
  let steps = 0;
  do await run();
  while ((await withSteps(server, ++steps)).action !== "gather");
  await answered(model);
  copy();
  await until(async () => (await server.sessions()).find(({ format }) => format === "claude-code"));
  await sleep(500);
  await run();
  copy();
  expect(await withSteps(server, steps + 1)).toMatchObject({ format: "claude-code", action: "correct" });
  expect(model.requests).toHaveLength(1);
});

it("answers hooks while the judge is silent, as a server without one does", async () => {
  const { model, server } = await judged(() => undefined);
  const { agent } = await hookedIntoDoubt(server);
  await answered(model);
  const unjudged = await hookedIntoDoubt(await start([]));
  expect(await agent.run("ls")).toEqual(await unjudged.agent.run("ls"));
});

it("asks nothing without the flag, or about a session that was there before", async () => {
  const file = join(scratch(), "trace.jsonl");
  append(file, [prompt(TASK), ...intoDoubt()]);
  const { model, server } = await judged(() => verdict(1), [file]);
  await until(async () => (await server.sessions()).length > 0);
  await hookedIntoDoubt(await start([], { env: model.env.openai }));
  await sleep(500);
  expect(model.requests).toEqual([]);
});
