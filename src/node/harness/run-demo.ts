import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { AgentOptions } from "../../harness/agent.ts";
import { ADVICE_MARK } from "../../harness/overseer.ts";
import { type ChatModel, scriptedModel } from "../../review/model.ts";
import { fileTools } from "./file-tools.ts";
import { textTool } from "./text-tool.ts";

const FILE = "settings.json";
const BROKEN = '{\n  "retries": 3,\n  "timeout": 30,\n}\n';

const call = (text: string, name: string, input: object = {}): object => ({ text, calls: [{ name, input }] });

/** Repeats a failing test until the Monitor advises it, then repairs the file. */
function demoModel(): ChatModel {
  const repair = scriptedModel([
    call("I have been repeating myself. I will read the file.", "read_file", { path: FILE }),
    call("JSON allows no comma after the last field.", "edit_file", {
      path: FILE,
      old_string: "30,",
      new_string: "30",
    }),
    call("Now the test again.", "run_tests"),
    `I removed a trailing comma from ${FILE}, and the test passes.`,
  ]);
  return {
    ...repair,
    reply(request) {
      if (request.messages.some((message) => message.role === "user" && message.text.startsWith(ADVICE_MARK))) {
        return repair.reply(request);
      }
      const text = request.messages.length === 1 ? "I will run the test." : "It still fails. Let me try again.";
      return scriptedModel([call(text, "run_tests")]).reply(request);
    },
  };
}

/** Only the model is scripted: the tools, the Monitor and the review are the real ones, in a temporary folder. */
export async function withDemo<Result>(
  run: (options: Pick<AgentOptions, "task" | "model" | "tools" | "reviewers">) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "driftwatch-demo-"));
  try {
    writeFileSync(join(folder, FILE), BROKEN);
    const runTests = textTool("run_tests", `Check that ${FILE} loads.`, [], () => {
      JSON.parse(readFileSync(join(folder, FILE), "utf8"));
      return "1 passed";
    });
    const task = `${FILE} does not load. Fix it so that the test passes.`;
    return await run({ task, model: demoModel(), tools: [...fileTools(folder), runTests], reviewers: [] });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
