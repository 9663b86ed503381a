import * as six from "ai";
import * as seven from "ai-7";
import { z } from "zod";

export const SDKS = { "AI SDK 6": six, "AI SDK 7": seven };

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
