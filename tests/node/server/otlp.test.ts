import { gzipSync } from "node:zlib";
import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BasicTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { afterAll, beforeAll, expect, test } from "vitest";
import { serve } from "../../support/server.ts";

let server: Awaited<ReturnType<typeof serve>>;
beforeAll(async () => {
  server = await serve();
});
afterAll(() => server.stop());

const send = (body, type = "application/json; charset=utf-8", headers = {}) =>
  fetch(`${server.origin}/v1/traces`, { method: "POST", body, headers: { "Content-Type": type, ...headers } });
const request = (...spans) => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
const sessionsNamed = async (...ids) => (await server.sessions()).filter(({ id }) => ids.includes(id));

test.each([
  ["json", JsonExporter, "none"],
  ["json-gzip", JsonExporter, "gzip"],
  ["protobuf", ProtobufExporter, "none"],
  ["protobuf-gzip", ProtobufExporter, "gzip"],
])("the real exporter makes a session: %s", async (session, Exporter, compression) => {
  const exporter = new Exporter({ url: `${server.origin}/v1/traces`, compression });
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const tracer = provider.getTracer("test");
  const start = Date.now() - 60_000;
  const attributes = { "gen_ai.operation.name": "invoke_agent", "gen_ai.conversation.id": session };
  const root = tracer.startSpan("invoke_agent", { attributes, startTime: new Date(start) });
  for (let n = 1; n <= 10; n++) {
    const attributes = {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": "bash",
      "gen_ai.tool.call.arguments": '{"command":"npm test"}',
    };
    const span = tracer.startSpan(
      "execute_tool",
      { attributes, startTime: new Date(start + 1000 * n) },
      trace.setSpan(ROOT_CONTEXT, root),
    );
    span.setStatus({ code: SpanStatusCode.ERROR, message: "TypeError: token is undefined" });
    span.end(new Date(start + 1000 * n + 500));
  }
  await provider.forceFlush();
  const { traceId } = root.spanContext();
  expect(await sessionsNamed(session, traceId)).toMatchObject([{ id: traceId, steps: 10 }]);
  // Only the root names the session, and it comes last.
  root.end();
  await provider.shutdown();
  expect(await sessionsNamed(session, traceId)).toMatchObject([
    { id: session, format: "otlp", steps: 10, statuses: { failed: 10 }, incidents: [{ kind: "loop" }] },
  ]);
});

test("late, repeated and out-of-order spans of mixed traces each count once", async () => {
  const tool = (trace, n, session) => ({
    traceId: trace.repeat(32),
    spanId: String(n).repeat(16),
    name: `tool-${n}`,
    startTimeUnixNano: `${n}000000000`,
    endTimeUnixNano: `${n}500000000`,
    attributes: Object.entries({
      "gen_ai.operation.name": "execute_tool",
      ...(session && { "session.id": session }),
    }).map(([key, stringValue]) => ({ key, value: { stringValue } })),
  });
  for (const spans of [
    [tool("a", 4, "mixed"), tool("c", 1, "apart")],
    [tool("b", 2, "mixed"), tool("a", 4)],
    [tool("a", 3), tool("b", 1)],
  ]) {
    const response = await send(gzipSync(request(...spans)), undefined, { "Content-Encoding": "gzip" });
    expect([response.status, await response.json()]).toEqual([200, {}]);
  }
  expect(await sessionsNamed("mixed")).toMatchObject([{ steps: 4, current: { name: "tool-4" } }]);
  expect(await sessionsNamed("apart", "a".repeat(32), "b".repeat(32))).toMatchObject([{ steps: 1 }]);
});

test("replies are those of the specification, in the request's encoding", async () => {
  const outcome = async (...args) => {
    const response = await send(...args);
    return [response.status, response.headers.get("content-type"), await response.text()];
  };
  const [json, protobuf] = ["application/json", "application/x-protobuf"];
  expect(await outcome("{}")).toEqual([200, json, "{}"]);
  expect(await outcome("", protobuf)).toEqual([200, protobuf, ""]);
  expect(await outcome(request({ name: "no ids" }))).toEqual([
    200,
    json,
    expect.stringContaining('"rejectedSpans":"1"'),
  ]);
  expect(await outcome(Buffer.of(10, 4, 18, 2, 18, 0), protobuf)).toEqual([
    200,
    protobuf,
    expect.stringContaining("\b\u0001"),
  ]);
  expect(await outcome("{not json")).toEqual([400, json, expect.stringContaining('{"message":')]);
  expect(await outcome(Buffer.of(10, 200), protobuf)).toEqual([400, protobuf, expect.stringContaining("\u0012")]);
  expect((await send("{}", "text/plain")).status).toBe(415);
  expect((await send(gzipSync(Buffer.alloc(65 << 20)), json, { "Content-Encoding": "gzip" })).status).toBe(413);
});
