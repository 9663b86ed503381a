/** What decides the price of a request: its model, and the tokens that it wrote to the cache. */
import { expect, test } from "vitest";
import { otlpRequest, span, toolSpan } from "../../support/records.ts";
import { retold } from "../../support/stories.ts";
import { openFolder, recordsOf } from "../../support/traces.ts";

const opened = async (file) => (await openFolder({ file })).sessions[0];

function byModel({ usage }, field) {
  const sums = {};
  for (const row of usage) sums[row.model] = (sums[row.model] ?? 0) + row[field];
  return sums;
}

const chat = (model, input, more = {}) => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.request.model": model,
  "gen_ai.usage.input_tokens": input,
  ...more,
});

test("a sub-agent's spans count for its own model", async () => {
  const spans = [
    span(1, 9, [0, 1], chat("large", 10)),
    span(2, 9, [1, 4], toolSpan("delegate")),
    span(3, 2, [2, 3], chat("small", 500)),
  ];
  expect(byModel(await opened([otlpRequest(...spans)]), "input")).toEqual({ large: 10, small: 500 });
});

test("so do the steps of an ATIF sub-agent", async () => {
  const session = await retold("atif", ([trajectory]) => {
    trajectory.agent.model_name = "large";
    trajectory.subagent_trajectories = [
      { ...recordsOf("atif")[0], trajectory_id: "a", agent: { model_name: "small" } },
    ];
  });
  expect(byModel(session, "total")).toEqual({ large: 330, small: 330 });
});

test("a stream's totals of output count for the models that they name, across a resumption", async () => {
  const result = (turn, large, small) => ({
    type: "result",
    subtype: "success",
    session_id: "s",
    usage: { output_tokens: turn },
    modelUsage: { "large[1m]": { outputTokens: large }, small: { outputTokens: small } },
  });
  const session = await opened([result(10, 10, 200), result(5, 15, 300), result(40, 40, 7)]);
  expect(byModel(session, "output")).toEqual({ large: 55, small: 307 });
});

const copilotRun = (sessionId, large, small) => [
  { type: "session.start", data: { sessionId, selectedModel: "large" } },
  { type: "user.message", data: { content: "Go" } },
  {
    type: "session.shutdown",
    data: { modelMetrics: { large: { usage: { inputTokens: large } }, small: { usage: { inputTokens: small } } } },
  },
];

test("Copilot's totals at exit count for their own model and session", async () => {
  const { sessions } = await openFolder({ file: [...copilotRun("a", 10, 500), ...copilotRun("b", 30, 600)] });
  expect(sessions.map((session) => byModel(session, "input"))).toEqual([
    { large: 10, small: 500 },
    { large: 30, small: 600 },
  ]);
});

const [start, end] = ["2026-03-01T10:00:00Z", "2026-03-01T10:00:01Z"];
const otlp = (key) =>
  otlpRequest(span(1, 0, [0, 1], chat("m", 100, { "gen_ai.usage.cache_read.input_tokens": 60, [key]: 30 })));

test.each(
  Object.entries({
    "OTLP's cache_creation": otlp("gen_ai.usage.cache_creation.input_tokens"),
    "OTLP's cache_write": otlp("gen_ai.usage.cache_write.input_tokens"),
    Inspect: {
      ...{ id: 1, epoch: 1, target: "", messages: [] },
      events: [
        {
          event: "model",
          output: { usage: { input_tokens: 10, input_tokens_cache_read: 60, input_tokens_cache_write: 30 } },
        },
      ],
    },
    LangSmith: {
      ...{ id: "1", run_type: "llm", start_time: start, end_time: end },
      outputs: { usage_metadata: { input_tokens: 100, input_token_details: { cache_read: 60, cache_creation: 30 } } },
    },
    "Langfuse without roll-ups": {
      ...{ id: "1", traceId: "t", type: "GENERATION", startTime: start, endTime: end },
      usageDetails: { input: 10, input_cache_read: 60, input_cache_creation: 30, total: 100 },
    },
    "an Anthropic message without its type": {
      ...{ role: "assistant", content: "Done" },
      usage: { input_tokens: 10, cache_read_input_tokens: 60, cache_creation_input_tokens: 30 },
    },
  }),
)("%s gives the whole prompt and its cached parts", async (_, record) => {
  expect((await opened([record])).usage).toMatchObject([{ input: 100, cached: 60, cacheWrite: 30 }]);
});
