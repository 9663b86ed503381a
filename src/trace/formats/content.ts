/** The parts that most formats build their messages and results from. */
import type { Status } from "../events.ts";
import { asNumber, asObject, asString, asText, isObject, tryParse } from "../json.ts";

const MEDIA = /image|audio|video|document|^(?:input_)?file$|^blob$/;

/** The text of a string, a part or a list of parts. Media become a short placeholder, so their bytes are never held. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return partText(content);
  let text = "";
  for (const part of content) {
    const next = partText(part);
    if (next) text = text && !text.endsWith("\n") ? `${text}\n${next}` : text + next;
  }
  return text;
}

function partText(part: unknown): string {
  if (!isObject(part)) return asText(part);
  if (typeof part.text === "string") return part.text;
  if (part.inlineData) return placeholder("image", part);
  const type = asString(part.type) ?? "";
  if (type === "text") return asText(part.content);
  if (type === "encrypted_content") return "";
  const medium = MEDIA.exec(type)?.[0];
  return medium ? placeholder(medium, part) : asText(part);
}

/** Encoded media differ throughout when they differ at all, so a few hundred characters tell them apart. */
const SAMPLES = 512;

function hashOf(value: unknown, seed: number, depth = 0): number {
  let hash = seed;
  if (typeof value === "string") {
    const stride = Math.ceil(value.length / SAMPLES);
    for (let at = value.length - 1; at >= 0; at -= stride) hash = Math.imul(hash ^ value.charCodeAt(at), 0x01000193);
    return hash ^ value.length;
  }
  if (isObject(value) && depth < 3) for (const inner of Object.values(value)) hash = hashOf(inner, hash, depth + 1);
  return hash;
}

/** `[image 1a2b3c4d]`: two screenshots read the same only if they are the same. */
export function placeholder(medium: string, part: unknown): string {
  return `[${medium} ${(hashOf(part, 0x811c9dc5) >>> 0).toString(16).padStart(8, "0")}]`;
}

/** A call's arguments, which many formats store as JSON inside a string. Text that is not JSON stays text. */
export function argumentsOf(value: unknown): unknown {
  return typeof value === "string" && /^\s*[[{]/.test(value) ? (tryParse(value) ?? value) : value;
}

export function exitStatus(code: unknown): Status {
  const number = asNumber(code);
  if (number === undefined) return "unknown";
  return number === 0 ? "ok" : "failed";
}

/** A command's output, headed by its exit code when that is not zero. */
export function withExitCode(output: string, code: unknown): string {
  return exitStatus(code) === "failed" ? `Exit code ${code}\n${output}` : output;
}

export interface CallResult {
  output: string;
  status: Status;
}

/** The result of a command that has not ended, in the words by which `facts` knows that. */
export function stillRunning(output: string): CallResult {
  return { output: `Command running in background\n${output}`, status: "ok" };
}

/** The sum of those values that are numbers; unknown if none is. */
export function sumOf(...values: unknown[]): number | undefined {
  let sum: number | undefined;
  for (const value of values) {
    const number = asNumber(value);
    if (number !== undefined) sum = (sum ?? 0) + number;
  }
  return sum;
}

/** The text of an error, given as a string or as an object with a `message`. */
export function errorText(error: unknown): string {
  return asString(asObject(error).message) ?? asText(error);
}

/** An id as text, whether it was written as a string or a number. */
export function idOf(value: unknown): string {
  return typeof value === "string" ? value : (asNumber(value)?.toString() ?? "");
}
