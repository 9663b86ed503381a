/**
 * A player drives one adapter as its agent or framework would. `play(commands, options)` runs shell commands in turn
 * until they end or it is stopped. It gives those that `ran`, what the model was `told` and after how many of them,
 * and whether it was `stopped`. `npm test` fails, and all else passes.
 */
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { runAgent } from "../../../src/harness/agent.ts";
import { watchSteps } from "../../../src/harness/ai-sdk.ts";
import { watchGraph } from "../../../src/harness/langgraph.ts";
import { Escalation, watchTools } from "../../../src/harness/wrap-tool.ts";
import { parseRules } from "../../../src/rules/parse-rules.ts";
import { SDKS, scriptedSdk } from "../../harness/ai-sdks.ts";
import { driftwatch } from "../../support/cli.ts";
import { DIALECTS } from "./dialects.ts";

const RULES = resolve("examples/rules/test-before-push.yaml");
const TASK = "Fix the tests";
const FAILURE = "FAIL src/sum.test.ts\nTypeError: OUTPUT_OF_THE_TOOL is not a function";

function scene() {
  const play = { ran: [], told: [], stopped: false };
  const tell = (text) => text && play.told.push({ after: play.ran.length, text });
  const bash = ({ command }) => {
    play.ran.push(command);
    if (command === "npm test") throw new Error(FAILURE);
    return "3 passed";
  };
  return { play, tell, bash };
}

/** An agent that fires its hooks at a server and, with `rules`, runs the rules hook before them. */
export function hookedPlayer(server, agent, { mode = "guard", rules = false, cwd = "/projects/shop" } = {}) {
  const dialect = DIALECTS[agent];
  const at = { session: crypto.randomUUID(), cwd, home: server.home };
  const hook = async (payload) => {
    const response = await server.post(`/api/driftwatch-hook/${mode}/${agent}`, payload);
    if (!response.ok) throw new Error(await response.text());
    return dialect.hears(await response.json(), payload);
  };
  const ruled = async (payload) => {
    if (!rules) return {};
    const input = JSON.stringify(payload);
    const { stdout, stderr } = await driftwatch(["rules", "hook", "--agent", agent, RULES], {
      home: server.home,
      input,
    });
    if (stderr) throw new Error(stderr);
    return stdout ? dialect.hears(JSON.parse(stdout), payload) : {};
  };
  return {
    session: at.session,
    end: (text) => hook(dialect.turnEnd(at, text)),
    /** `prompt: null` goes on with the turn. */
    async play(commands, prompt = TASK) {
      const { play, tell, bash } = scene();
      const stops = ({ told, denied, halts }) => {
        tell(told);
        tell(denied);
        play.stopped = halts || /end your turn/.test(denied);
        return play.stopped;
      };
      if (prompt && stops(await hook(dialect.prompt(at, prompt)))) return play;
      for (const command of commands) {
        const call = { id: crypto.randomUUID(), command };
        const before = dialect.call(at, call);
        const [{ denied }, heard] = await Promise.all([ruled(before), hook(before)]);
        if (stops(heard)) break;
        if (tell(denied) || heard.denied) continue;
        if (dialect.permit && stops(await hook(dialect.permit(at, call)))) break;
        try {
          call.output = bash(call);
        } catch ({ message }) {
          Object.assign(call, { output: message, failed: true });
        }
        const after = dialect.result(at, call);
        await ruled(after);
        if (stops(await hook(after))) break;
      }
      return play;
    },
  };
}

async function harness(commands, options, { play, tell, bash }) {
  let [turn, read] = [0, 1];
  const reply = async ({ messages }) => {
    for (const { role, text, output } of messages.slice(read)) {
      if (role === "user") tell(text);
      else if (output?.includes("not run")) tell(output);
    }
    read = messages.length;
    const command = commands[turn++];
    return { text: "", calls: command ? [{ id: `c${turn}`, name: "bash", input: { command } }] : [] };
  };
  const tools = [{ name: "bash", run: bash }];
  const { status } = await runAgent({ ...options, task: TASK, model: { name: "script", reply }, tools, reviewers: [] });
  play.stopped = status === "escalated";
}

async function wrapper(commands, options, { play, tell, bash }) {
  const watch = watchTools({ ...options, task: TASK });
  const watched = watch.wrap("bash", bash);
  for (const command of commands) {
    const error = await watched({ command }).catch((error) => error);
    play.stopped = error instanceof Escalation;
    if (play.stopped) return;
    tell(error.name === "HardInvariantViolation" && error.message);
    tell(watch.takeAdvice());
  }
}

function langGraph(commands, options, { play, tell, bash }) {
  const { node, router } = watchGraph(options);
  const state = { messages: [] };
  const add = (Message, fields) => state.messages.push(new Message({ id: crypto.randomUUID(), ...fields }));
  const watch = () => {
    const { messages, driftwatch } = node(state);
    state.driftwatch = JSON.parse(JSON.stringify(driftwatch));
    for (const { role, ...message } of messages) add(role === "user" ? HumanMessage : ToolMessage, message);
    for (const { content } of messages) tell(content);
    play.stopped = router(state) === "human";
    return router(state);
  };
  add(HumanMessage, { content: TASK });
  for (const [at, command] of commands.entries()) {
    add(AIMessage, { content: "", tool_calls: [{ id: `c${at}`, name: "bash", args: { command } }] });
    if (watch() === "tools") {
      try {
        add(ToolMessage, { tool_call_id: `c${at}`, content: bash({ command }) });
      } catch ({ message }) {
        add(ToolMessage, { tool_call_id: `c${at}`, content: `Error: ${message}`, status: "error" });
      }
      watch();
    }
    if (play.stopped) return;
  }
}

const aiSdk =
  (sdk) =>
  async (commands, options, { play, tell, bash }) => {
    const onRequest = (prompt) => {
      const last = JSON.stringify(prompt.at(-1).content);
      if (/\[Driftwatch\]|not allow/.test(last)) tell(last);
    };
    const { model, tools } = scriptedSdk(sdk, commands, bash, onRequest);
    const watch = watchSteps(tools, options);
    await sdk.generateText({ model, prompt: TASK, ...watch.options });
    play.stopped = watch.handover !== undefined;
  };

const LOOPS = {
  "driftwatch run": harness,
  "wrapped tools": wrapper,
  "LangGraph.js": langGraph,
  ...Object.fromEntries(Object.entries(SDKS).map(([name, sdk]) => [name, aiSdk(sdk)])),
};

/** By name, `(server, commands, { rules, tolerated })`. `tolerated` is a pattern that a person has called harmless. */
export const PLAYERS = Object.fromEntries([
  ...Object.keys(DIALECTS).map((agent) => [
    agent,
    async (server, commands, { rules, tolerated } = {}) => {
      const cwd = `/projects/${crypto.randomUUID()}`;
      const mark = { project: cwd, judgement: "tolerance", pattern: tolerated, example: "polling" };
      if (tolerated) await server.post("/api/memory", mark);
      return hookedPlayer(server, agent, { rules, cwd }).play(commands);
    },
  ]),
  ...Object.entries(LOOPS).map(([name, loop]) => [
    name,
    async (_, commands, { rules, tolerated } = {}) => {
      const settings = rules ? { rules: parseRules(readFileSync(RULES, "utf8"), RULES) } : undefined;
      const staged = scene();
      await loop(commands, { settings, isTolerated: ({ fingerprint }) => fingerprint === tolerated }, staged);
      return staged.play;
    },
  ]),
]);
