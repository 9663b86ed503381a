import { execFile, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { scratch } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { serve } from "../support/server.ts";
import { SDK_FOLDERS } from "./ai-sdks.ts";
import { documented, FAILURE } from "./support.ts";

/** A user's project, which imports the built package by name. `ai` is the copy of the AI SDK that it has. */
function project(ai) {
  const home = scratch();
  mkdirSync(join(home, "node_modules"));
  symlinkSync(resolve("."), join(home, "node_modules/driftwatch"));
  symlinkSync(SDK_FOLDERS[ai], join(home, "node_modules/ai"));
  symlinkSync(resolve(SDK_FOLDERS[ai], "../zod"), join(home, "node_modules/zod"));
  for (const name of ["@langchain", "@types"])
    symlinkSync(resolve("node_modules", name), join(home, "node_modules", name));
  return home;
}

async function runExample(code, env = {}, ai = "AI SDK 6") {
  const home = project(ai);
  writeFileSync(join(home, "example.mjs"), code);
  const { stdout } = await promisify(execFile)(process.execPath, ["example.mjs"], {
    cwd: home,
    env: { HOME: home, ...env },
  });
  return { stdout, home };
}

/** The run is on the wall, with its loop. */
async function expectLoopTraced(home) {
  const server = await serve([], { home });
  onTestFinished(() => server.stop());
  await expect
    .poll(() => server.sessions(), { timeout: 20_000 })
    .toMatchObject([{ title: "Fix the failing test", escalated: true }]);
}

const FAILING = `const runShell = async () => ${JSON.stringify(FAILURE)};\n`;

it("LangGraph.js", async () => {
  const { stdout, home } = await runExample(`${FAILING}
    import { AIMessage } from "@langchain/core/messages";
    import { tool } from "@langchain/core/tools";
    import { z } from "zod";
    const tools = [tool(runShell, { name: "bash", schema: z.object({ command: z.string() }) })];
    const invoke = (messages) => messages.at(-1).text.startsWith("Stop")
      ? new AIMessage("The sum is off by one.")
      : new AIMessage({ content: "", tool_calls: [{ id: "c" + messages.length, name: "bash", args: { command: "npm test" } }] });
    const model = { bindTools: () => ({ invoke }) };
    ${documented("reference/adapters", "LangGraph.js")}`);
  expect(stdout).toMatch(/^Goal: Fix the failing test.*The sum is off by one\.\n$/s);
  await expectLoopTraced(home);
});

const SDK_EXAMPLES = Object.keys(SDK_FOLDERS).flatMap((ai) => [
  [ai, "Vercel AI SDK"],
  [ai, "With your own AI SDK callbacks"],
]);

it.each(SDK_EXAMPLES)("with %s, the example under '%s' type-checks", (ai, heading) => {
  const home = project(ai);
  const setting = `import { type LanguageModel, streamText, ToolLoopAgent, tool } from "ai";
    import { z } from "zod";
    declare const model: LanguageModel;
    const tools = { bash: tool({ inputSchema: z.object({ command: z.string() }), execute: async () => "" }) };`;
  const others = `streamText({ model, prompt: "", ...watch.options });
    new ToolLoopAgent({ model, ...watch.options });
    const { staticToolCalls } = await generateText({ model, prompt: "", ...watch.options });
    staticToolCalls[0]?.input.command satisfies string | undefined;`;
  writeFileSync(join(home, "example.mts"), [setting, documented("reference/adapters", heading), others].join("\n"));
  const flags = "--noEmit --strict --skipLibCheck --module nodenext --target es2023 --types node example.mts";
  expect(spawnSync(resolve("node_modules/.bin/tsc"), flags.split(" "), { cwd: home, encoding: "utf8" })).toMatchObject({
    stdout: "",
    status: 0,
  });
});

it.each(SDK_EXAMPLES)("with %s, the example under '%s' runs", async (ai, heading) => {
  const { stdout, home } = await runExample(
    `${FAILING}
    import { MockLanguageModelV3 } from "ai/test";
    import { z } from "zod";
    const tools = { bash: { inputSchema: z.object({ command: z.string() }), execute: runShell } };
    const model = new MockLanguageModelV3({ doGenerate: async () => ({
      content: [{ type: "tool-call", toolCallId: crypto.randomUUID(), toolName: "bash", input: '{"command":"npm test"}' }],
      finishReason: { unified: "tool-calls" }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] }) });
    ${documented("reference/adapters", heading)}`,
    {},
    ai,
  );
  expect(stdout).toMatch(/^Goal: Fix the failing test/);
  await expectLoopTraced(home);
});

it("any tool function", async () => {
  const { stdout, home } = await runExample(FAILING + documented("reference/adapters", "Any tool function"));
  expect(stdout).toMatch(/^\[Driftwatch].*Goal: Fix the failing test/s);
  await expectLoopTraced(home);
});

it("runAgent", async () => {
  const replies = [
    { calls: [{ name: "clock", input: {} }] },
    { calls: [{ name: "write_file", input: { path: "now.txt", content: "noon" } }] },
    { text: "Written." },
  ];
  const server = await modelServer((_, count) => replies[count] ?? { text: { pass: true, confidence: 0.9 } });
  onTestFinished(server.close);
  const { stdout, home } = await runExample(documented("reference/adapters", "`runAgent`"), server.env.anthropic);
  expect([stdout, readFileSync(join(home, "now.txt"), "utf8")]).toEqual(["passed\n", "noon"]);
});

it("the review loop", async () => {
  expect((await runExample(documented("reference/review-loop", "In code"))).stdout).toBe("auto_completed\n");
});

it.skipIf(spawnSync("python3", ["--version"]).status !== 0)("LangGraph in Python", async () => {
  const server = await serve();
  onTestFinished(() => server.stop());
  const program = `from driftwatch import Client, langgraph_node, route
watch = langgraph_node(Client(), wait=10)
from types import SimpleNamespace
import uuid
state = {"messages": []}
def add(type, text, **fields):
    state["messages"].append(SimpleNamespace(type=type, text=text, id=str(uuid.uuid4()), **fields))
def step():
    update = watch(state)
    state["driftwatch"] = update["driftwatch"]
    for message in update["messages"]:
        add("human", message["content"])
        print("advice")
    print(route(state))
    return route(state)
add("human", "Fix the failing test")
for turn in range(50):
    add("ai", "", usage_metadata=None, tool_calls=[{"id": str(turn), "name": "bash", "args": {"command": "npm test"}}])
    step()
    add("tool", ${JSON.stringify(FAILURE)}, tool_call_id=str(turn), status="error")
    if step() == "human":
        break
`;
  const env = { PATH: process.env.PATH, DRIFTWATCH_URL: server.origin, DRIFTWATCH_TOKEN: server.token };
  const { stdout } = await promisify(execFile)("python3", ["-B", "-c", program], { env, cwd: "examples" });
  expect(stdout).toMatch(/^tools\nagent\n.*advice\nagent\n.*human\n$/s);
  await expect.poll(() => server.sessions()).toMatchObject([{ title: "Fix the failing test", escalated: true }]);
});
