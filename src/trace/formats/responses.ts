/** Items of OpenAI's Responses API, and the ways in which Codex words a tool's outcome in them. */
import { asList, asObject, asString, type Json, tryParse } from "../json.ts";
import { argumentsOf, type CallResult, exitStatus, idOf, placeholder, textOf, withExitCode } from "./content.ts";
import type { EventWriter } from "./writer.ts";

export interface CallOutput extends CallResult {
  /** The id by which a process that is still running is polled. */
  process?: string | undefined;
}

const HEADER_START =
  /^(?:Chunk ID:|Exit code:|Wall time|Process (?:exited|running)|Script (?:completed|failed|running))/;
const HEADER_END = "Output:";
const LONGEST_HEADER = 400;
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)/m;
const RUNNING = /^Process running with session ID (\d+)/m;
const REFUSED = /^(?:exec command rejected|patch rejected|aborted|(?:Command|Tool call) blocked by PreToolUse hook)/;
/** A command's result as a code-mode script prints it: on a line of its own, or anywhere if it failed. */
const PRINTED = /^\{"chunk_id":[^\n]*/gm;
const PRINTED_FAILURE = /"wall_time_seconds":[\d.e-]+,"exit_code":(-?[1-9]\d*)/;
const FAILED =
  /^(?:failed in sandbox|apply_patch verification failed|unsupported call|Script failed|failed to parse function arguments|execution error|exec_command failed|write_stdin failed)/;

/**
 * Takes the status from an output's wrapper, never from its body. The wrapper is dropped, since its chunk ids and
 * timings would make equal outputs differ.
 */
export function outcomeOf(content: unknown): CallOutput {
  const text = textOf(asObject(content).content ?? content);
  if (text.startsWith("{") && text.includes('"exit_code"')) {
    const { output, metadata } = asObject(tryParse(text));
    const code = asObject(metadata).exit_code;
    if (code !== undefined) return { output: withExitCode(textOf(output), code), status: exitStatus(code) };
  }
  const stated = REFUSED.test(text) ? "refused" : FAILED.test(text) ? "failed" : "ok";
  if (!HEADER_START.test(text)) return { output: text, status: stated };
  const end = text.slice(0, LONGEST_HEADER).indexOf(HEADER_END);
  const header = text.slice(0, end < 0 ? LONGEST_HEADER : end);
  if (header.includes("aborted by user")) return { output: text, status: "refused" };
  const output = end < 0 ? text : text.slice(end + HEADER_END.length + 1);
  const code = Number(EXIT_CODE.exec(header)?.[1] ?? 0);
  if (code !== 0) return { output: withExitCode(output, code), status: "failed" };
  if (header.startsWith("Script completed")) return scriptOutcome(output);
  if (header.startsWith("Script failed") && REFUSED.test(output.replace(/^\s*Script error:\n/, ""))) {
    return { output, status: "refused" };
  }
  const process = RUNNING.exec(header)?.[1];
  return { output, status: process ? "pending" : stated, process };
}

/** A script that prints one command's result and nothing else has ended as that command did. */
function scriptOutcome(printed: string): CallResult {
  let isOneCommand = false;
  const output = printed.replace(PRINTED, (line) => {
    const result = asObject(tryParse(line));
    if (result.exit_code === undefined) return line;
    isOneCommand = line.length === printed.trim().length;
    return textOf(result.output);
  });
  const code = PRINTED_FAILURE.exec(printed)?.[1];
  if (code === undefined) return { output, status: "ok" };
  return { output: withExitCode(output, code), status: isOneCommand ? "failed" : "unknown" };
}

export function isOutputItem(item: Json): boolean {
  return asString(item.type)?.endsWith("_output") === true;
}

/** Writes an item in which the model reasons or calls a tool. Returns the id of a call that awaits its output. */
export function writeModelItem(out: EventWriter, item: Json, batch?: string): string | undefined {
  const id = idOf(item.call_id ?? item.id);
  switch (item.type) {
    case "reasoning":
      out.words(textOf(asList(item.summary).length > 0 ? item.summary : item.content), true);
      return undefined;
    case "function_call":
      out.call(id, asString(item.name), argumentsOf(item.arguments), batch);
      return id;
    case "custom_tool_call":
      out.call(id, asString(item.name), item.input, batch);
      return id;
    case "local_shell_call":
      out.call(id, "shell", item.action, batch);
      return id;
    case "tool_search_call":
      out.call(id, "tool_search", argumentsOf(item.arguments), batch);
      return id;
    case "web_search_call":
    case "image_generation_call":
      // The provider runs these, and no output item follows.
      out.call(id, item.type.slice(0, -"_call".length), item.action ?? item.revised_prompt, batch);
      out.result(
        id,
        item.result ? placeholder("image", item.result) : "",
        item.result ? "ok" : (out.statusIn(item.status) ?? "ok"),
      );
      return undefined;
    default:
      return undefined;
  }
}
