import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import protobuf from "protobufjs/minimal.js";
import { resourceSpansOf } from "../../../trace/formats/otlp-json.ts";
import { decodeOtlp } from "../../../trace/formats/otlp-protobuf.ts";
import { InputError } from "../../../trace/input-error.ts";
import { isObject, tryParse } from "../../../trace/json.ts";
import { decodeText } from "../../../trace/text.ts";
import { byTrace, fileSpans } from "../../store/spans.ts";
import type { ServerEnv } from "../access.ts";
import type { ServerContext } from "../context.ts";
import { admit, readPush, refuseDeep } from "../limits.ts";

const PROTOBUF = "application/x-protobuf";
const WITHOUT_IDS = "A span needs a trace id and a span id.";

/** Protobuf keys: the field's number times 8, plus 0 for a number or 2 for text and messages. */
const KEY = { partialSuccess: 10, rejectedSpans: 8, message: 18 };

function typeOf(c: Context): string | undefined {
  return c.req.header("Content-Type")?.split(";")[0]?.trim().toLowerCase();
}

/** OTLP answers in the encoding of the request. */
function reply(
  c: Context,
  status: ContentfulStatusCode,
  json: object,
  write: (out: protobuf.Writer) => unknown,
): Response {
  if (typeOf(c) !== PROTOBUF) return c.json(json, status);
  const out = protobuf.Writer.create();
  write(out);
  return c.body(new Uint8Array(out.finish()), status, { "Content-Type": PROTOBUF });
}

function spansIn(body: Buffer, type: string | undefined): readonly unknown[] {
  const request = type === PROTOBUF ? decodeOtlp(body) : tryParse(decodeText(body) || "{}");
  refuseDeep(request, "The request");
  const spans = resourceSpansOf(request);
  if (spans || (isObject(request) && Object.keys(request).length === 0)) return spans ?? [];
  throw new InputError("The body is not an OTLP export request: JSON with a list of `resourceSpans`.");
}

/** OTLP describes every failure in a `Status` message. */
export function otlpFailure(c: Context, status: ContentfulStatusCode, message: string): Response {
  return reply(c, status, { message }, (out) => out.uint32(KEY.message).string(message));
}

/** An OTLP/HTTP receiver, for traces. */
export function otlpRoutes({ store, index, pushRate }: ServerContext): Hono<ServerEnv> {
  return new Hono<ServerEnv>()
    .post("/v1/traces", async (c) => {
      pushRate.requests.take();
      const type = typeOf(c);
      if (type !== PROTOBUF && type !== "application/json") {
        throw new HTTPException(415, { message: `Set Content-Type to application/json or ${PROTOBUF}.` });
      }
      const { traces, rejected } = byTrace(spansIn(await readPush(c.env.incoming), type));
      const logs = await fileSpans(store, traces, (count) => admit(pushRate, count));
      await index.follower.refreshAll(logs);
      if (rejected === 0) return reply(c, 200, {}, () => {});
      return reply(c, 200, { partialSuccess: { rejectedSpans: String(rejected), errorMessage: WITHOUT_IDS } }, (out) =>
        out
          .uint32(KEY.partialSuccess)
          .fork()
          .uint32(KEY.rejectedSpans)
          .uint32(rejected)
          .uint32(KEY.message)
          .string(WITHOUT_IDS)
          .ldelim(),
      );
    })
    .on("POST", ["/v1/logs", "/v1/metrics"], () => {
      throw new HTTPException(404, { message: "Driftwatch receives traces only, at /v1/traces." });
    });
}
