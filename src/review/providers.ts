import type { AssistantContent, LanguageModel, ModelMessage } from "ai";
import { InputError, messageOf } from "../trace/input-error.ts";
import { asShare, DEFAULT_PASS_THRESHOLD } from "./critique.ts";
import { type ChatMessage, type ChatModel, ModelError, type ModelReply, type ModelRequest } from "./model.ts";

type Environment = Readonly<Record<string, string | undefined>>;

export interface ProviderOptions {
  provider: "openai" | "anthropic";
  model?: string | undefined;
  apiKey?: string | undefined;
  /** For Anthropic, a bearer token in place of the key, as gateways take. */
  authToken?: string | undefined;
  baseUrl?: string | undefined;
  /** For one reply, with its retries. */
  timeoutSeconds?: number | undefined;
}

const DEFAULTS = {
  openai: { model: "gpt-4o-mini", baseUrl: "https://api.openai.com/v1" },
  anthropic: { model: "claude-sonnet-4-6", baseUrl: "https://api.anthropic.com/v1" },
} as const;
const DEFAULT_TIMEOUT_SECONDS = 120;
const LONGEST_TIMEOUT_SECONDS = 3600;

export const NO_MODEL =
  "no model is set. Set ANTHROPIC_API_KEY or OPENAI_API_KEY, or OPENAI_BASE_URL and LLM_MODEL for a local endpoint.";

/** A model behind Anthropic's API or any OpenAI-compatible endpoint. The SDK is loaded at the first request. */
export function connectModel(options: ProviderOptions): ChatModel {
  const name = options.model ?? DEFAULTS[options.provider].model;
  const seconds = options.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const url = options.baseUrl ?? DEFAULTS[options.provider].baseUrl;
  return {
    name,
    address: URL.canParse(url) ? new URL(url).origin : undefined,
    async reply(request) {
      const [sdk, model] = await Promise.all([import("ai"), languageModel(options, name)]);
      const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
      try {
        return await generate(sdk, model, request, timeout);
      } catch (error) {
        request.signal?.throwIfAborted();
        if (error instanceof ModelError) throw error;
        if (timeout.aborted) throw new ModelError("timeout", `${name} did not answer within ${seconds} s`);
        throw explain(sdk, error, options.authToken ?? options.apiKey);
      }
    },
  };
}

/** The model that the environment names, if any. docs/reference/commands.md lists the variables. */
export function modelFromEnvironment(environment: Environment): ChatModel | undefined {
  const read = (name: string): string | undefined => environment[name]?.trim() || undefined;
  const openAiKey = read("OPENAI_API_KEY") ?? read("LLM_API_KEY");
  const [anthropicKey, authToken] = [read("ANTHROPIC_API_KEY"), read("ANTHROPIC_AUTH_TOKEN")];
  // An endpoint of the user's own comes first: whoever set one does not expect traces to go to a hosted model.
  const inferred = read("OPENAI_BASE_URL")
    ? "openai"
    : (authToken ?? anthropicKey)
      ? "anthropic"
      : openAiKey && "openai";
  const provider = read("LLM_PROVIDER") ?? inferred;
  if (provider === undefined) return undefined;
  if (provider !== "openai" && provider !== "anthropic") {
    throw new InputError(`LLM_PROVIDER is "${provider}"; use openai or anthropic.`);
  }
  const timeoutSeconds = Number(read("LLM_TIMEOUT") ?? DEFAULT_TIMEOUT_SECONDS);
  if (!(timeoutSeconds > 0 && timeoutSeconds <= LONGEST_TIMEOUT_SECONDS)) {
    throw new InputError(`LLM_TIMEOUT is "${read("LLM_TIMEOUT")}"; use seconds, up to ${LONGEST_TIMEOUT_SECONDS}.`);
  }
  const anthropic = provider === "anthropic";
  const addressName = anthropic ? "ANTHROPIC_BASE_URL" : "OPENAI_BASE_URL";
  const baseUrl = read(addressName);
  if (baseUrl && !/^https?:\/\/./i.test(baseUrl)) throw new InputError(`${addressName} must start with http(s)://.`);
  const credentials = anthropic ? { apiKey: anthropicKey, authToken } : { apiKey: openAiKey };
  if (!credentials.apiKey && !credentials.authToken && !baseUrl) return undefined;
  const model = (anthropic ? read("CLAUDE_MODEL") : undefined) ?? read("LLM_MODEL");
  return connectModel({ provider, model, ...credentials, baseUrl, timeoutSeconds });
}

export function requireModel(environment: Environment): ChatModel {
  const model = modelFromEnvironment(environment);
  if (!model) throw new InputError(NO_MODEL);
  return model;
}

export function thresholdFromEnvironment(environment: Environment): number {
  const text = environment.PASS_THRESHOLD?.trim();
  const threshold = text ? asShare(text) : DEFAULT_PASS_THRESHOLD;
  if (threshold === undefined) throw new InputError(`PASS_THRESHOLD is "${text}"; use a number from 0 to 1, like 0.7.`);
  return threshold;
}

type Sdk = typeof import("ai");

async function languageModel(options: ProviderOptions, name: string): Promise<LanguageModel> {
  const { provider, apiKey, authToken, baseUrl = DEFAULTS[provider].baseUrl } = options;
  const baseURL = baseUrl.replace(/\/$/, "");
  if (provider === "openai") {
    const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
    return createOpenAICompatible({ name: provider, baseURL, apiKey }).chatModel(name);
  }
  const { createAnthropic } = await import("@ai-sdk/anthropic");
  // As in Claude Code, a token comes before a key.
  const credential = authToken ? { authToken } : { apiKey: apiKey ?? "" };
  // Anthropic's own clients take this address without the version; the SDK takes it with.
  return createAnthropic({ baseURL: baseURL.endsWith("/v1") ? baseURL : `${baseURL}/v1`, ...credential })(name);
}

async function generate(
  sdk: Sdk,
  model: LanguageModel,
  { system, messages, tools = [], signal }: ModelRequest,
  timeout: AbortSignal,
): Promise<ModelReply> {
  const described = tools.map(({ name, description, parameters }) => [
    name,
    sdk.tool({ description, inputSchema: sdk.jsonSchema(parameters) }),
  ]);
  const result = await sdk.generateText({
    model,
    system,
    messages: messages.map(toSdkMessage),
    tools: Object.fromEntries(described),
    abortSignal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  });
  if (result.finishReason === "length") throw new ModelError("cut_off", "the reply was cut off at the token limit");
  const calls = result.toolCalls.map((call) => ({ id: call.toolCallId, name: call.toolName, input: call.input }));
  // OpenAI sends a refusal as a message without content.
  if (result.finishReason === "content-filter" || (calls.length === 0 && result.text.trim() === "")) {
    throw new ModelError("refusal", "the model declined to answer");
  }
  const original = result.response.messages.find(({ role }) => role === "assistant")?.content;
  return { text: result.text, calls, tokens: result.usage.totalTokens, original };
}

function toSdkMessage(message: ChatMessage): ModelMessage {
  if (message.role === "user") return { role: "user", content: message.text };
  if (message.role === "tool") {
    const { id: toolCallId, name: toolName } = message.call;
    const output = { type: "text", value: message.output } as const;
    return { role: "tool", content: [{ type: "tool-result", toolCallId, toolName, output }] };
  }
  const parts = (message.original as Part[] | undefined) ?? [
    ...(message.text ? [{ type: "text", text: message.text } as const] : []),
    ...message.calls.map(
      ({ id, name, input }) => ({ type: "tool-call", toolCallId: id, toolName: name, input }) as const,
    ),
  ];
  return { role: "assistant", content: parts.map(forHistory) };
}

type Part = Exclude<AssistantContent, string>[number];

function forHistory(part: Part): Part {
  if (part.type !== "tool-call") return part;
  // The SDK files Gemini's thought signature under the provider's name, and then looks for it under Google's.
  const own = part.providerOptions?.openai;
  return {
    ...part,
    // Arguments that were not JSON come back as a string, which providers reject in the history.
    input: typeof part.input === "object" && part.input !== null ? part.input : {},
    ...(own && { providerOptions: { google: own } }),
  };
}

const EXPLANATION_LENGTH = 300;

function explain(sdk: Sdk, thrown: unknown, apiKey: string | undefined): ModelError {
  const error = sdk.RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  // Some endpoints quote the key that they reject, and this message goes into traces.
  const message = apiKey ? messageOf(error).replaceAll(apiKey, "[key]") : messageOf(error);
  const text = message.slice(0, EXPLANATION_LENGTH);
  if (!sdk.APICallError.isInstance(error)) return new ModelError("bad_reply", text);
  if (error.statusCode === undefined) return new ModelError("network_error", text);
  return new ModelError(error.statusCode < 300 ? "bad_reply" : `http_${error.statusCode}`, text);
}
