/** `driftwatch run` against servers that refuse what the providers refuse: a history without the model's reasoning. */
import { rmSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { driftwatch, scratch } from "../support/cli.ts";
import { KEY, modelServer } from "../support/model-server.ts";

const TURNS = 3;
const think = (turn) => ({ thought: `Step ${turn}` });

const anthropicReply = (turn) => [
  { type: "thinking", thinking: `Pondering ${turn}`, signature: `signature-${turn}` },
  { type: "redacted_thinking", data: `sealed-${turn}` },
  { type: "text", text: "Next." },
  // Thinking that is not displayed has only its signature.
  { type: "thinking", thinking: "", signature: `silent-${turn}` },
  { type: "tool_use", id: `toolu_${turn}`, name: "think", input: think(turn) },
];

function chatReply(turn, { reasoning, signature }) {
  const call = (at) => ({
    id: `call_${turn}_${at}`,
    type: "function",
    function: { name: "think", arguments: JSON.stringify(think(`${turn}.${at}`)) },
    // Gemini signs only the first of parallel calls.
    ...(signature && at === 0 && { extra_content: { google: { thought_signature: `signature-${turn}` } } }),
  });
  const reasoned = reasoning && { reasoning_content: `Pondering ${turn}` };
  return { role: "assistant", content: "Next.", ...reasoned, tool_calls: [call(0), call(1)] };
}

const chat = (features) => ({
  provider: "openai",
  message: (turn) => chatReply(turn, features),
  body: (message) => ({ choices: [{ index: 0, finish_reason: "tool_calls", message }] }),
});

const PROVIDERS = {
  "Anthropic's thinking blocks": {
    provider: "anthropic",
    message: (turn) => ({ role: "assistant", content: anthropicReply(turn) }),
    body: (message) => ({
      type: "message",
      ...message,
      stop_reason: "tool_use",
      usage: { input_tokens: 1, output_tokens: 1 },
    }),
  },
  reasoning_content: chat({ reasoning: true }),
  thought_signature: chat({ signature: true }),
};

/** Each of the model's earlier messages must come back exactly as it was sent. */
async function run({ provider, message, body }, environment = (env) => env) {
  const server = await modelServer(({ messages, tools }) => {
    if (!tools?.length) return { text: { pass: true, confidence: 0.9 } };
    const earlier = messages.filter(({ role }) => role === "assistant");
    const changed = earlier.find((sent, turn) => !isDeepStrictEqual(sent, message(turn)));
    if (changed) return { status: 400, message: `An earlier message was changed: ${JSON.stringify(changed)}` };
    return earlier.length < TURNS
      ? { raw: JSON.stringify(body(message(earlier.length))) }
      : { text: "I have thought." };
  });
  const home = scratch();
  onTestFinished(() => {
    server.close();
    rmSync(home, { recursive: true });
  });
  const { stdout } = await driftwatch(["run", "--json", "Think it over"], {
    home,
    env: environment(server.env[provider]),
  });
  return { result: JSON.parse(stdout), requests: server.requests };
}

test.each(Object.entries(PROVIDERS))("the history keeps %s", async (_, provider) => {
  expect((await run(provider)).result).toMatchObject({ status: "passed", summary: "I have thought." });
});

test.each([undefined, KEY])(
  "ANTHROPIC_AUTH_TOKEN is a bearer token, and no key goes with it (key: %s)",
  async (key) => {
    const environment = (env) => ({ ...env, ANTHROPIC_API_KEY: key, ANTHROPIC_AUTH_TOKEN: "gateway-token" });
    const { result, requests } = await run(PROVIDERS["Anthropic's thinking blocks"], environment);
    expect(result.status).toBe("passed");
    const sent = requests.map(({ headers }) => `${headers.authorization} ${headers["x-api-key"]}`);
    expect(new Set(sent)).toEqual(new Set(["Bearer gateway-token undefined"]));
  },
);
