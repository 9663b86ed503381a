import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as six from "ai";
import { z } from "zod";

const SEVEN = resolve("tests/ai-7/node_modules/ai");
/** Version 7 is tested once `npm ci --prefix tests/ai-7` has installed it. */
const hasSeven = existsSync(SEVEN);

export const SDK_FOLDERS = { "AI SDK 6": resolve("node_modules/ai"), ...(hasSeven && { "AI SDK 7": SEVEN }) };
export const SDKS = { "AI SDK 6": six, ...(hasSeven && { "AI SDK 7": await import(`${SEVEN}/dist/index.js`) }) };

/** A model that asks for each command in turn and then answers, and the tool that runs them. */
export function scriptedSdk(sdk, commands, bash, onRequest) {
  const usage = { inputTokens: { total: 5 }, outputTokens: { total: 2 } };
  let turn = 0;
  const doGenerate = async ({ prompt }) => {
    onRequest(prompt);
    const command = commands[turn++];
    const call = { type: "tool-call", toolCallId: `c${turn}`, toolName: "bash", input: JSON.stringify({ command }) };
    const finishReason = { unified: command ? "tool-calls" : "stop" };
    return { content: command ? [call] : [], finishReason, usage, warnings: [] };
  };
  const doStream = async (request) => {
    const { content, finishReason } = await doGenerate(request);
    const chunks = [...content, { type: "finish", finishReason, usage }];
    return { stream: sdk.simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
  };
  return {
    model: {
      specificationVersion: "v3",
      provider: "script",
      modelId: "script",
      supportedUrls: {},
      doGenerate,
      doStream,
    },
    tools: {
      bash: sdk.tool({ inputSchema: z.object({ command: z.string() }), execute: async (input) => bash(input) }),
    },
  };
}
