import type { Format } from "../format.ts";
import { asNumber, asObject, asString, asTime } from "../json.ts";
import { errorText, idOf, textOf } from "./content.ts";
import { geminiStatus } from "./gemini-outcome.ts";
import { EventWriter } from "./writer.ts";

/** What `gemini -o stream-json` prints. It leaves out exit codes, so a shell command's success is not known. */
export const geminiStream: Format = {
  id: "gemini-stream-json",
  label: "Gemini CLI stream-json",
  // A reply comes in pieces, one a line.
  rereadable: false,
  sumsUsage: true,
  recognises(record) {
    const line = asObject(record);
    return line.type === "init" ? "session_id" in line : line.type === "tool_use" && "tool_id" in line;
  },
  open(emit) {
    const out = new EventWriter(emit);
    const commands = new Set<string>();
    let reply = "";
    return {
      read(record) {
        const line = asObject(record);
        const id = idOf(line.tool_id);
        if (line.type === "message" && line.role === "assistant") {
          reply += textOf(line.content);
          return;
        }
        out.words(reply);
        reply = "";
        out.time = asTime(line.timestamp);
        if (line.type === "init") {
          out.session = asString(line.session_id);
          out.model(line.model);
        } else if (line.type === "message") out.prompt(textOf(line.content));
        else if (line.type === "tool_use") {
          if (line.tool_name === "run_shell_command") commands.add(id);
          out.call(id, asString(line.tool_name), line.parameters);
        } else if (line.type === "tool_result") {
          const unstated = commands.delete(id);
          const status = out.statusIn(line.status) ?? "unknown";
          const error = status === "ok" ? undefined : errorText(line.error ?? line.output);
          if (error !== undefined) out.result(id, error, geminiStatus(status, error));
          else out.result(id, textOf(line.output), unstated ? "unknown" : "ok");
        } else if (line.type === "error") out.note("error", errorText(line));
        else if (line.type === "result") {
          const { input_tokens, cached, output_tokens, total_tokens } = asObject(line.stats);
          // Thinking is in the total but not in `output_tokens`.
          const rest = asNumber((asNumber(total_tokens) ?? Number.NaN) - (asNumber(input_tokens) ?? Number.NaN));
          out.usage(undefined, input_tokens, cached, rest ?? output_tokens);
          if (line.status === "error") out.runFailed(errorText(line.error));
          out.turnEnd(true);
        }
      },
    };
  },
};
