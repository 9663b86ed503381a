import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { pick, seededRandom } from "../../src/health/random.ts";
import { intervene } from "../../src/monitor/intervention.ts";
import { times } from "../support/agents.ts";

const hasPython = !spawnSync("python3", ["--version"]).error;

/** Runs the node of examples/driftwatch.py with stand-ins for LangChain's messages and for the server. */
const DRIVER = `
import json, sys, types, unittest.mock
from driftwatch import langgraph_node

def message(type, id):
    return types.SimpleNamespace(type=type, id=id, text="", status="error", tool_call_id=id, tool_calls=[], usage_metadata=None)

client = unittest.mock.Mock()
session = client.session.return_value
session.id = "s"
watch, saved, updates = langgraph_node(client), None, []
for messages, answer in json.load(sys.stdin):
    session.verdict.return_value = answer
    update = watch({"messages": [message(*each) for each in messages], "driftwatch": saved})
    saved = json.loads(json.dumps(update["driftwatch"]))
    updates.append([saved["next"], len(update["messages"])])
print(json.dumps({"updates": updates, "results": [call.kwargs["id"] for call in session.send.call_args_list]}))`;

function python(turns) {
  const cwd = fileURLToPath(new URL("../../examples", import.meta.url));
  const run = spawnSync("python3", ["-B", "-c", DRIVER], { cwd, input: JSON.stringify(turns), encoding: "utf8" });
  expect(run.stderr).toBe("");
  return JSON.parse(run.stdout);
}

const messagesOf = (n) => [
  ["ai", `a${n}`],
  ["tool", `t${n}`],
];

test.runIf(hasPython)("the Python node advises and hands over at the same steps as the policy", () => {
  const random = seededRandom(1);
  const can = { tell: true, stop: true, warn: false, ask: false };
  let [memory, incident] = [{}, undefined];
  const [turns, expected] = [[], []];
  for (let step = 1; step <= 400; step++) {
    const fresh = { kind: pick(["loop", "loop", "rework"], random), raisedAt: step, open: true, summary: "" };
    if (random() < 0.1) incident = pick([fresh, fresh, undefined], random);
    const action = incident ? pick(["gather", "correct", "correct", "escalate"], random) : "continue";
    turns.push([messagesOf(step), { session: "s", action, incident, advice: incident && "Rethink" }]);
    const latest = { step, action, posture: {}, incident: incident && { ...incident, advice: { text: "Rethink" } } };
    const decision = intervene(memory, { moment: "result", mode: "guard", can, latest });
    const { stop, advice } = decision.intervention;
    expected.push([stop ? "human" : "agent", advice.length]);
    memory = intervene(decision.memory, { moment: "prompt", mode: "guard", can }).memory;
  }
  expect(new Set(expected.map(String))).toEqual(new Set(["agent,0", "agent,1", "human,0"]));
  expect(python(turns).updates).toEqual(expected);
});

test.runIf(hasPython)("with a token that may not read, it still waits before it repeats itself", () => {
  const { updates } = python(times(7, (n) => [messagesOf(n), { action: "correct" }]));
  expect(updates.map(([, advice]) => advice)).toEqual([1, 0, 0, 0, 0, 1, 0]);
});

test.runIf(hasPython)("when the last message that it read is trimmed away, it sends no step again", () => {
  const turns = [[1, 2].flatMap(messagesOf), [1, 3].flatMap(messagesOf)].map((messages) => [messages, {}]);
  expect(python(turns).results).toEqual(["t1", "t2", "t3"]);
});
