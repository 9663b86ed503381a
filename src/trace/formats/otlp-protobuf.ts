import protobuf from "protobufjs/minimal.js";
import { InputError } from "../input-error.ts";
import type { Json } from "../json.ts";

type Scalar = (reader: protobuf.Reader) => unknown;
/** A field's JSON name, its wire type, how to read it (a scalar, or the name of a message), and whether it repeats. */
type Field = [name: string, wireType: number, type: Scalar | string, repeats?: true];

const [VARINT, FIXED_64, DELIMITED] = [0, 1, 2];
/** The default recursion limit of protobuf's own parsers. */
const DEEPEST = 100;

const text: Scalar = (reader) => reader.string();
const hex: Scalar = (reader) => Array.from(reader.bytes(), (byte) => byte.toString(16).padStart(2, "0")).join("");
const nanoseconds: Scalar = (reader) => String(BigInt(reader.fixed32()) + (BigInt(reader.fixed32()) << 32n));
const small: Scalar = (reader) => reader.int32();
const attributes: Field = ["attributes", DELIMITED, "KeyValue", true];

/** The fields of opentelemetry-proto's trace messages that the reader uses, by number. */
const MESSAGES: Record<string, Record<number, Field>> = {
  Request: { 1: ["resourceSpans", DELIMITED, "ResourceSpans", true] },
  ResourceSpans: { 1: ["resource", DELIMITED, "Resource"], 2: ["scopeSpans", DELIMITED, "ScopeSpans", true] },
  Resource: { 1: attributes },
  ScopeSpans: { 1: ["scope", DELIMITED, "Scope"], 2: ["spans", DELIMITED, "Span", true] },
  Scope: { 1: ["name", DELIMITED, text], 2: ["version", DELIMITED, text] },
  Span: {
    1: ["traceId", DELIMITED, hex],
    2: ["spanId", DELIMITED, hex],
    4: ["parentSpanId", DELIMITED, hex],
    5: ["name", DELIMITED, text],
    6: ["kind", VARINT, small],
    7: ["startTimeUnixNano", FIXED_64, nanoseconds],
    8: ["endTimeUnixNano", FIXED_64, nanoseconds],
    9: attributes,
    11: ["events", DELIMITED, "Event", true],
    15: ["status", DELIMITED, "Status"],
  },
  Event: { 1: ["timeUnixNano", FIXED_64, nanoseconds], 2: ["name", DELIMITED, text], 3: attributes },
  Status: { 2: ["message", DELIMITED, text], 3: ["code", VARINT, small] },
  KeyValue: { 1: ["key", DELIMITED, text], 2: ["value", DELIMITED, "AnyValue"] },
  AnyValue: {
    1: ["stringValue", DELIMITED, text],
    2: ["boolValue", VARINT, (reader) => reader.bool()],
    3: ["intValue", VARINT, (reader) => protobuf.util.LongBits.from(reader.int64()).toNumber()],
    4: ["doubleValue", FIXED_64, (reader) => reader.double()],
    5: ["arrayValue", DELIMITED, "ArrayValue"],
    6: ["kvlistValue", DELIMITED, "KeyValueList"],
  },
  ArrayValue: { 1: ["values", DELIMITED, "AnyValue", true] },
  KeyValueList: { 1: ["values", DELIMITED, "KeyValue", true] },
};

/** An `ExportTraceServiceRequest` in the shape of OTLP's JSON encoding. */
export function decodeOtlp(bytes: Uint8Array): Json {
  try {
    return { resourceSpans: [], ...decode(protobuf.Reader.create(bytes), bytes.length, "Request", 0) };
  } catch (cause) {
    throw new InputError("this is not an OTLP trace request in protobuf, or it is cut short", { cause });
  }
}

function decode(reader: protobuf.Reader, end: number, message: string, depth: number): Json {
  if (depth > DEEPEST) throw new RangeError("nested too deeply");
  const fields: Json = {};
  while (reader.pos < end) {
    const tag = reader.uint32();
    const field = MESSAGES[message]![tag >>> 3];
    if (field?.[1] !== (tag & 7)) {
      reader.skipType(tag & 7);
      continue;
    }
    const [name, , type, repeats] = field;
    const value =
      typeof type === "string" ? decode(reader, reader.uint32() + reader.pos, type, depth + 1) : type(reader);
    if (!repeats) fields[name] = value;
    else if (fields[name]) (fields[name] as unknown[]).push(value);
    else fields[name] = [value];
  }
  if (reader.pos !== end) throw new RangeError("a field runs past the end of its message");
  return fields;
}
