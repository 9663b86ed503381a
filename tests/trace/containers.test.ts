import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BasicTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withinLimit } from "../../src/trace/compression.ts";
import { jsonl } from "../support/analyse.ts";
import { zip, zstd, zstdRun } from "../support/packing.ts";
import { claudeReply, claudeUser, toolResult, toolUse } from "../support/records.ts";
import { FIXTURES, openFolder, recordsOf, seen, seenIn, seenInFile } from "../support/traces.ts";

const TRACE = FIXTURES["claude-code"];
const refusalOf = async (content) => (await openFolder({ file: content })).problems[0]?.message;

/** What OpenTelemetry's own exporter posts for one failed tool call. */
async function exportedProtobuf() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const exporter = new OTLPTraceExporter({ url: `http://127.0.0.1:${server.address().port}/v1/traces` });
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.call.arguments": '{"query":"café"}',
    "session.id": "s1",
    others: [-1, 2 ** 40, 0.5],
  };
  const call = provider.getTracer("test").startSpan("search", { attributes, startTime: new Date("2026-03-01") });
  call.setStatus({ code: 2, message: "No index" }).end();
  const [request, response] = await once(server, "request");
  const body = await buffer(request);
  response.end();
  await provider.shutdown();
  server.close();
  return body;
}

describe("a folder", () => {
  test("passes over sidecars and plain documents, and reports any other file", async () => {
    const { sessions, problems } = await openFolder({
      "p/s.jsonl": TRACE,
      "p/368957d8-0000-4000-8000-000000000000/tool-results/1.txt": "a long output",
      "p/sessions-index.json": "{}",
      "p/memory/notes.md": "# Notes",
      "p/.DS_Store": "\0",
      "p/LICENSE.txt": "Copyright [yyyy] {name}",
      "p/saved.txt": `npm warn deprecated\n${jsonl([{ type: "tool", name: "bash", ok: true }])}`,
      "g/chats/session.jsonl": FIXTURES["gemini-cli"],
      "g/logs.json": "[]",
      "p/broken.jsonl": "nothing",
    });
    expect(sessions.map((session) => session.file)).toEqual(["p/s.jsonl", "p/saved.txt", "g/chats/session.jsonl"]);
    expect(problems.map((problem) => problem.file)).toEqual(["p/broken.jsonl"]);
  });

  test("of OpenHands events is one session, in the order of their numbers", async () => {
    const event = (source, kind, fields) => JSON.stringify({ source, kind, tool_call_id: "c", ...fields }, null, 2);
    const metric = { accumulated_cost: 0.5, accumulated_token_usage: { prompt_tokens: 9, completion_tokens: 1 } };
    const session = await seenIn({
      "talk/base_state.json": JSON.stringify({ stats: { usage_to_metrics: { agent: metric } } }),
      "talk/events/event-100000-b.json": event("environment", "ObservationEvent", { observation: { exit_code: 2 } }),
      "talk/events/event-99999-a.json": event("agent", "ActionEvent", {
        tool_name: "terminal",
        action: { command: "ls" },
      }),
    });
    expect(session).toMatchObject({
      id: "talk",
      cost: 0.5,
      tokens: { total: 10 },
      steps: [{ label: "ls", status: "failed" }],
    });
  });
});

describe("a zip", () => {
  test("is a folder, whose files may be compressed themselves", async () => {
    const archive = zip({ "b/x.gz": gzipSync(FIXTURES.otlp), "a.jsonl": TRACE, "__MACOSX/a.jsonl": "\0", bad: "?" });
    const { sessions, problems } = await openFolder({ "runs.zip": archive });
    expect(sessions.map(({ file, steps }) => [file, steps])).toEqual([
      ["runs.zip/a.jsonl", 2],
      ["runs.zip/b/x.gz", 2],
    ]);
    expect(problems.map((problem) => problem.file)).toEqual(["runs.zip/bad"]);
  });

  test("from Inspect gives a session for each sample and epoch", async () => {
    const sample = (epoch) => JSON.stringify({ ...recordsOf("inspect")[0].samples[0], epoch });
    const log = zip({
      "samples/1_epoch_1.json": sample(1),
      "samples/1_epoch_2.json": sample(2),
      "summaries.json": "[]",
    });
    expect((await openFolder({ log })).sessions.map((session) => session.id)).toEqual(["log#1", "log#1.2"]);
  });
});

test("OTLP in protobuf is read, plain or gzipped", async () => {
  const bytes = await exportedProtobuf();
  const step = { label: "café", status: "failed", output: "No index", time: Date.parse("2026-03-01") };
  expect(await seenInFile(bytes)).toMatchObject({ id: "s1", format: "otlp", steps: [step] });
  expect(await seenInFile(gzipSync(bytes))).toMatchObject({ steps: [step] });
  expect(await refusalOf(bytes.subarray(0, -9))).toMatch(/protobuf, or it is cut short/);
});

test("a 15 MB line is read, an image leaves only a placeholder, and colour codes hide no error", async () => {
  const coloured = "\u001b[31mError: no\u001b[0m";
  const image = { type: "image", source: { data: "A".repeat(15e6) } };
  const result = toolResult("a", [image, { type: "text", text: coloured }]);
  const { sessions } = await openFolder({ file: [claudeReply([toolUse("a")]), claudeUser([result])] });
  expect(sessions[0].errors).toEqual(["Error: no"]);
  expect((await seen(sessions[0])).steps[0].output).toBe(`[image 798e5ecb]\n${coloured}`);
});

test.each([
  ["an empty file", "", /is empty.*Claude Code session/],
  ["prose", "Dear reader,\nhello.", /no JSON records/],
  ["an empty list", "[]", /not a trace in a known format/],
  ["a document cut short", FIXTURES.atif.slice(0, 200), /line 1 is cut off/],
  ["a comma too many", '{\n"a": 1,\n}\n', /malformed at line 3/],
  ["gzip cut short", gzipSync(TRACE).subarray(0, 60), /gzip data is cut off/],
  ["zstd cut short", zstd(TRACE).subarray(0, 60), /zstd data is cut off/],
  ["a zip cut short", zip({ a: TRACE }).subarray(0, 90), /zip data is cut off/],
  ["a zip packed with bzip2", zip({ a: TRACE }, 12), /zip method 12/],
  ["a line past the limit", zstdRun("a", 300), /line 1 is over the limit of 256 MB/],
  ["deep nesting", `{"type":"tool","name":"x","input":${"[".repeat(1e4)}${"]".repeat(1e4)}}`, /limit of 200 levels/],
  ["thousands of lines that prove no format", jsonl(Array(6000).fill({})) + TRACE, /not a trace/],
])("%s gets a message that names the cause", async (_, content, message) => {
  expect(await refusalOf(content)).toMatch(message);
});

test("a file may expand to 4,096 MB and no further", () => {
  const count = withinLimit();
  const megabyte = new Uint8Array(1024 * 1024);
  for (let at = 0; at < 4096; at++) count(megabyte);
  expect(() => count(new Uint8Array(1))).toThrow(/limit of 4,096 MB/);
});

test("damaged containers give results or clear errors", async () => {
  const inspectLog = zip({ "header.json": FIXTURES.inspect });
  const packed = fc.constantFrom(gzipSync(TRACE), zstd(TRACE), zip({ a: TRACE }), inspectLog, await exportedProtobuf());
  const edits = fc.array(fc.tuple(fc.oneof(fc.nat(40), fc.nat(2000)), fc.nat(255)), { maxLength: 3 });
  const property = fc.asyncProperty(packed, edits, async (original, changes) => {
    const bytes = Buffer.from(original);
    for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
    const { sessions, problems } = await openFolder({ file: bytes });
    expect(sessions.length + problems.length).toBeGreaterThan(0);
  });
  await fc.assert(property, { seed: 4, numRuns: Number(process.env.DRIFTWATCH_MUTATIONS ?? 200) });
});
