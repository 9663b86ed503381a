import { AIMessage } from "@langchain/core/messages";
import { tool as graphTool } from "@langchain/core/tools";
import { Annotation, END, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { watchSteps } from "../../src/harness/ai-sdk.ts";
import { watchGraph } from "../../src/harness/langgraph.ts";
import { Escalation, watchTools } from "../../src/harness/wrap-tool.ts";
import { HardInvariantViolation } from "../../src/rules/invariant-monitor.ts";
import { sessionOf } from "../support/analyse.ts";
import { SDKS, scriptedSdk } from "./ai-sdks.ts";
import { FAILURE, TEST_BEFORE_PUSH, traces } from "./support.ts";

const schema = z.object({ command: z.string() });

function shell() {
  const ran = [];
  const bash = async ({ command }) => {
    ran.push(command);
    if (command === "npm test") throw new Error(FAILURE);
    return "3 passed";
  };
  return { ran, bash };
}

describe("LangGraph.js", () => {
  /** `plan(messages)` gives the agent's next commands, or none to answer. */
  function build(plan, { checkpointer = new MemorySaver(), pause, keyed = true, ...options } = {}) {
    const { ran, bash } = shell();
    const watch = watchGraph(options);
    const agent = ({ messages }) => {
      const tool_calls = plan(messages).map((command) => ({
        id: crypto.randomUUID(),
        name: "bash",
        args: { command },
      }));
      return { messages: [new AIMessage({ content: "", tool_calls })] };
    };
    const graph = new StateGraph(
      Annotation.Root({ ...MessagesAnnotation.spec, ...(keyed && { driftwatch: Annotation() }) }),
    )
      .addNode("agent", agent)
      .addNode("tools", new ToolNode([graphTool(bash, { name: "bash", schema })]))
      .addNode("watch", watch.node)
      .addNode("human", () => ({}))
      .addEdge(START, "agent")
      .addEdge("agent", "watch")
      .addEdge("tools", "watch")
      .addConditionalEdges("watch", watch.router, ["agent", "tools", "human", END])
      .compile({ checkpointer, interruptBefore: pause ? ["tools"] : [] });
    const invoke = (thread_id, content) =>
      graph.invoke(content ? { messages: [{ role: "user", content }] } : null, {
        configurable: { thread_id },
        recursionLimit: 400,
      });
    return { ran, invoke };
  }
  const loop = () => ["npm test"];
  const inTurn =
    (...turns) =>
    (messages) =>
      turns[messages.filter(({ type }) => type === "ai").length] ?? [];

  it("advises, then routes to a person, and keeps threads apart", async () => {
    const { trace, sessions } = traces();
    const { invoke } = build(
      (messages) => (messages[0].text === "stuck" ? loop() : inTurn(["ls"], ["pytest"])(messages)),
      { trace },
    );
    const [stuck, fine] = await Promise.all([invoke("a", "stuck"), invoke("b", "fine")]);
    expect(stuck.driftwatch).toMatchObject({
      next: "human",
      action: "escalate",
      handover: expect.stringContaining("Goal: stuck"),
    });
    expect(stuck.messages.some(({ text }) => text.startsWith("[Driftwatch]"))).toBe(true);
    expect(fine.driftwatch).toMatchObject({ next: END, action: "continue", overseer: { monitor: { steps: 2 } } });
    expect([...sessions.values()].map((lines) => lines.filter(({ type }) => type === "user").length)).toEqual([1, 1]);
  });

  it("decides the same when it is rebuilt from a checkpoint at every step", async () => {
    const straight = await build(loop).invoke("a", "stuck");
    const checkpointer = new MemorySaver();
    let state = await build(loop, { checkpointer, pause: true }).invoke("a", "stuck");
    while (state.driftwatch.next !== "human") state = await build(loop, { checkpointer, pause: true }).invoke("a");
    expect(state.messages.map(({ text }) => text)).toEqual(straight.messages.map(({ text }) => text));
    expect(JSON.stringify(state.driftwatch.overseer.monitor)).toBe(
      JSON.stringify(straight.driftwatch.overseer.monitor),
    );
  });

  it("refuses a forbidden call, also beside an edit in the same message", async () => {
    const plan = inTurn(["git push"], ["pytest"], ["rm a.py", "git push"], ["git push"]);
    const { ran, invoke } = build(plan, { settings: TEST_BEFORE_PUSH });
    await invoke("a", "ship it");
    expect(ran).toEqual(["pytest", "git push"]);
  });

  it("says what to add when the state lacks its key", async () => {
    await expect(build(loop, { keyed: false }).invoke("a", "go")).rejects.toThrow(/driftwatch: Annotation/);
  });
});

describe.each(Object.entries(SDKS))("%s", (name, sdk) => {
  function build(commands, options) {
    const [{ ran, bash }, { trace, lines }, prompts] = [shell(), traces(), []];
    const { model, tools } = scriptedSdk(sdk, commands, bash, (prompt) => prompts.push(JSON.stringify(prompt)));
    const watch = watchSteps(tools, { trace, ...options });
    const count = (type) => lines().filter((line) => line.type === type).length;
    return { ran, prompts, watch, model, lines, count };
  }
  const LOOP = Array(50).fill("npm test");
  const same = (entry) => entry;
  const onStep = name.endsWith("6") ? "onStepFinish" : "onStepEnd";

  describe.each([
    ["generateText", (call, around = same) => around(sdk.generateText)({ ...call, prompt: "Fix it" })],
    ["streamText", (call, around = same) => around(sdk.streamText)({ ...call, prompt: "Fix it" }).consumeStream()],
    ["ToolLoopAgent", (call, around = same) => new (around(sdk.ToolLoopAgent))(call).generate({ prompt: "Fix it" })],
  ])("%s", (_, drive) => {
    it.each([false, true])("is advised, then stopped (with a step callback of its own: %s)", async (hasOwn) => {
      const { ran, prompts, watch, model, lines, count } = build(LOOP);
      const own = vi.fn();
      await drive({ model, ...watch.options, ...(hasOwn && { [onStep]: own }) });
      expect(watch.handover).toContain("Goal: Fix it");
      expect(prompts.some((prompt) => prompt.includes("[Driftwatch]"))).toBe(true);
      expect(count("tool")).toBe(ran.length);
      expect(own).toHaveBeenCalledTimes(hasOwn ? ran.length : 0);
      expect(lines().at(-1)).toMatchObject({ kind: "waiting" });
    });

    it("records each step and the end once", async () => {
      const own = { [onStep]: () => {} };
      const ways = [(watch) => [watch.options], (watch) => [own, watch.around]];
      if (onStep === "onStepEnd") ways.push((watch) => [{ ...watch.options, ...own }]);
      for (const way of ways) {
        const { watch, model, count } = build(["ls", "pytest"]);
        const [options, around] = way(watch);
        await drive({ model, ...options }, around);
        expect(["user", "assistant", "tool", "end"].map(count)).toEqual([1, 3, 2, 1]);
      }
    });

    it("keeps every callback and stop condition that `around` is given", async () => {
      const { ran, prompts, watch, model } = build(LOOP);
      const own = vi.fn();
      const prepareStep = ({ messages }) => ({ messages: [...messages, { role: "user", content: "MINE" }] });
      await drive({ model, [onStep]: own, prepareStep, stopWhen: ({ steps }) => steps.length === 40 }, watch.around);
      expect(watch.handover).toContain("Goal: Fix it");
      expect(own).toHaveBeenCalledTimes(ran.length);
      expect(prompts.every((prompt) => prompt.includes("MINE"))).toBe(true);
      expect(prompts.some((prompt) => prompt.includes("[Driftwatch]"))).toBe(true);

      const brief = build(LOOP);
      await drive({ model: brief.model, stopWhen: [({ steps }) => steps.length === 2] }, brief.watch.around);
      expect(brief.ran).toHaveLength(2);
      expect(brief.lines().at(-1)).toMatchObject({ type: "end" });
    });

    it("records a run that reaches `maxSteps` as out of turns, and not one that answers just in time", async () => {
      const endings = [];
      for (const commands of [["ls", "pwd"], ["ls"]]) {
        const { watch, model, lines, count } = build(commands, { maxSteps: 2 });
        await drive({ model, ...watch.options });
        endings.push([(await sessionOf(lines())).ending?.kind, count("end")]);
      }
      expect(endings).toEqual([
        ["out-of-turns", 1],
        [undefined, 1],
      ]);
    });
  });

  it("ends the trace waiting for a person when the escalation comes within a batch of calls", () => {
    const { watch, lines } = build([]);
    const result = { type: "tool-error", toolName: "bash", input: { command: "npm test" }, error: "1 failed" };
    watch.options.onStepFinish({ content: [{ type: "tool-call" }, ...Array(50).fill(result)], usage: {} });
    expect(lines().filter(({ kind }) => kind === "waiting")).toEqual([lines().at(-1)]);
  });
});

describe("the tool wrapper", () => {
  it("passes results and errors through, whatever they are", async () => {
    const watch = watchTools();
    expect(await watch.wrap("add", (a, b) => a + b)(1n, 2n)).toBe(3n);
    await expect(watch.wrap("bash", shell().bash)({ command: "npm test" })).rejects.toThrow(FAILURE);
  });
  it.each([
    ["a BigInt", (id) => ({ id: BigInt(id) })],
    ["a BigInt and no prototype", (id) => Object.assign(Object.create(null), { id: BigInt(id) })],
    ["a cycle", (id) => ((row) => Object.assign(row, { self: row }))({ id })],
  ])("tells calls apart whose values hold %s", async (_, rowOf) => {
    const watch = watchTools({ task: "Check every order" });
    const find = watch.wrap("find_order", (row) => row);
    for (let id = 0; id < 30; id++) await find(rowOf(id));
    expect(watch.takeAdvice()).toBeUndefined();
  });
  it("returns a value that cannot be read at all", async () => {
    const revocable = Proxy.revocable({}, {});
    revocable.revoke();
    expect((await watchTools().wrap("open", () => [revocable.proxy])()).length).toBe(1);
  });
  it("runs nothing after an escalation until a person speaks", async () => {
    const [watch, { ran, bash }] = [watchTools({ task: "Fix it" }), shell()];
    const watched = watch.wrap("bash", bash);
    for (let turn = 0; turn < 50 && !watch.handover; turn++) await watched({ command: "npm test" }).catch(String);
    await expect(watched({ command: "ls" })).rejects.toThrow(Escalation);
    expect(ran).not.toContain("ls");
    watch.prompt("Look around first");
    expect(await watched({ command: "ls" })).toBe("3 passed");
  });
  it("holds calls that start together to the rules", async () => {
    const watched = watchTools({ settings: TEST_BEFORE_PUSH }).wrap("bash", shell().bash);
    await watched({ command: "pytest" });
    await expect(Promise.all([watched({ command: "rm a.py" }), watched({ command: "git push" })])).rejects.toThrow(
      HardInvariantViolation,
    );
  });
});
