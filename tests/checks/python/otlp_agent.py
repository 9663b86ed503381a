"""The real OpenAI Agents SDK with a scripted model, traced by the real OpenTelemetry SDK over OTLP.

Needs `openai-agents`, `opentelemetry-sdk` and `opentelemetry-exporter-otlp-proto-http`, a running server,
DRIFTWATCH_URL, and a DRIFTWATCH_TOKEN that may ingest and read. The SDK's export to OpenAI is off.
"""

import json, os, time, urllib.request, uuid

from agents import Agent, Model, ModelResponse, Runner, Usage, function_tool, set_tracing_disabled
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

URL, TOKEN, CALLS = os.environ["DRIFTWATCH_URL"], os.environ["DRIFTWATCH_TOKEN"], 15
os.environ["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"] = URL + "/v1/traces"
os.environ["OTEL_EXPORTER_OTLP_TRACES_HEADERS"] = "Authorization=Bearer%20" + TOKEN
os.environ["OTEL_EXPORTER_OTLP_TRACES_COMPRESSION"] = "gzip"
set_tracing_disabled(True)
provider = TracerProvider(resource=Resource.create({"service.name": "refunds", "service.version": "1.1"}))
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(), max_export_batch_size=4))
tracer = provider.get_tracer("check")


@function_tool
def issue_refund(order: int) -> str:
    """Refunds an order."""
    attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "issue_refund",
        "gen_ai.tool.call.arguments": json.dumps({"order": order}),
    }
    with tracer.start_as_current_span("execute_tool issue_refund", attributes=attributes):
        raise RuntimeError("503 Service Unavailable")


class Scripted(Model):
    turns = 0

    async def get_response(self, *args, **options):
        self.turns += 1
        if self.turns <= CALLS:
            item = ResponseFunctionToolCall(
                type="function_call", call_id=f"c{self.turns}", name="issue_refund", arguments='{"order": 7}'
            )
        else:
            text = ResponseOutputText(type="output_text", text="The refund failed.", annotations=[])
            item = ResponseOutputMessage(id="m", type="message", role="assistant", status="completed", content=[text])
        return ModelResponse(output=[item], usage=Usage(), response_id=None)

    def stream_response(self, *args, **options):
        raise NotImplementedError


id = str(uuid.uuid4())
run = {"gen_ai.operation.name": "invoke_agent", "gen_ai.conversation.id": id}
with tracer.start_as_current_span("invoke_agent", attributes=run):
    Runner.run_sync(Agent("refunds", model=Scripted(), tools=[issue_refund]), "Refund order 7", max_turns=CALLS + 1)
provider.shutdown()

time.sleep(2)
request = urllib.request.Request(URL + "/api/sessions", None, {"Authorization": "Bearer " + TOKEN})
with urllib.request.urlopen(request) as reply:
    (session,) = [session for session in json.load(reply)["sessions"] if session["id"] == id]
assert (session["steps"], session["statuses"]["failed"]) == (CALLS, CALLS) and session["incidents"], session
print(f"{session['steps']} failed steps in one session, with the incident {session['incidents'][0]['kind']}")
