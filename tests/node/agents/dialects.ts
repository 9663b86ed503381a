/**
 * How each agent speaks to its hooks, written from its documentation and its real traffic.
 *
 * `prompt`, `call`, `result` and `turnEnd` give a hook's payload. They take `{ session, cwd }`, and a call is
 * `{ id, command, output, failed }`. `hears` says what the agent makes of an answer to such a hook: the words that its
 * model is `told`, why the call is `denied`, and whether it `halts`. `permit` is a second hook before a call, if any.
 */
import { join } from "node:path";
import { append } from "../../support/agents.ts";

export const DIALECTS = {
  claude: {
    prompt: (at, prompt) => claude(at, "UserPromptSubmit", { prompt }),
    call: (at, call) => claude(at, "PreToolUse", claudeCall(call)),
    result: (at, call) =>
      call.failed
        ? claude(at, "PostToolUseFailure", { ...claudeCall(call), error: `Exit code 1\n${call.output}` })
        : claude(at, "PostToolUse", { ...claudeCall(call), tool_response: { stdout: call.output, stderr: "" } }),
    turnEnd: (at, text) => claude(at, "Stop", { last_assistant_message: text, stop_hook_active: false }),
    hears({ hookSpecificOutput: specific = {}, decision, reason, continue: goesOn }, payload) {
      const own = specific.hookEventName === payload.hook_event_name ? specific : {};
      return {
        told: decision === "block" ? reason : own.additionalContext,
        denied: own.permissionDecision === "deny" ? own.permissionDecisionReason : undefined,
        halts: goesOn === false,
      };
    },
  },

  codex: {
    prompt: (at, prompt) => codex(at, "UserPromptSubmit", { prompt }),
    call: (at, call) => codex(at, "PreToolUse", claudeCall(call)),
    result(at, call) {
      const ending = call.failed ? { status: "failed", exit_code: 1 } : { status: "completed", exit_code: 0 };
      const item = { type: "CommandExecution", id: call.id, aggregated_output: call.output, ...ending };
      append(rolloutOf(at), [{ type: "event_msg", payload: { type: "item_completed", item } }]);
      return codex(at, "PostToolUse", { ...claudeCall(call), tool_response: call.output });
    },
    turnEnd: (at, text) => codex(at, "Stop", { last_assistant_message: text, stop_hook_active: false }),
    // `continue: false` is a failure of the hook, which voids the rest of the answer.
    hears: (answer, payload) => (answer.continue === false ? {} : DIALECTS.claude.hears(answer, payload)),
  },

  gemini: {
    prompt: (at, prompt) => gemini(at, "BeforeAgent", { prompt }),
    call: (at, call) => gemini(at, "BeforeTool", geminiCall(call)),
    result(at, call) {
      const lines = [
        `Output: ${call.output}`,
        ...(call.failed ? ["Exit Code: 1"] : []),
        `Process Group PGID: ${++clock}`,
      ];
      const llmContent = `<untrusted_context>\n${lines.join("\n")}\n</untrusted_context>`;
      return gemini(at, "AfterTool", {
        ...geminiCall(call),
        tool_response: { llmContent, returnDisplay: call.output },
      });
    },
    turnEnd: (at, text) => gemini(at, "AfterAgent", { prompt_response: text, stop_hook_active: false }),
    hears({ hookSpecificOutput: specific, decision, reason, continue: goesOn }, { hook_event_name: event }) {
      const denial = decision === "deny" ? reason : undefined;
      if (goesOn === false) return { halts: true };
      return event === "BeforeTool" ? { denied: denial } : { told: denial ?? specific?.additionalContext };
    },
  },

  /** These are the payloads and answers of our own plugin, which opencode-plugin.test.ts holds to OpenCode's. */
  opencode: {
    prompt: (at, text) => opencode(at, "prompt", { text }),
    call: (at, call) => opencode(at, "call", opencodeCall(call)),
    result: (at, call) =>
      opencode(at, "result", {
        ...opencodeCall(call),
        state: { output: call.output, metadata: { exit: call.failed ? 1 : 0 } },
      }),
    turnEnd: (at) => opencode(at, "turn-end"),
    hears: ({ tell, deny, stop }, { event }) =>
      event === "call" ? { denied: deny, halts: Boolean(stop) } : { told: tell },
  },

  copilot: {
    prompt: (at, prompt) => copilot(at, { prompt }),
    call: (at, { command }) => copilot(at, { toolName: "bash", toolArgs: { command } }),
    permit: (at, { command }) =>
      copilot(at, { hookName: "permissionRequest", toolName: "bash", toolInput: { command } }),
    result(at, { command, output, failed }) {
      const textResultForLlm = `${output}\n<shellId: ${++clock} completed with exit code ${failed ? 1 : 0}>`;
      return copilot(at, {
        toolName: "bash",
        toolArgs: { command },
        toolResult: { resultType: "success", textResultForLlm },
      });
    },
    turnEnd: (at) => copilot(at, { stopReason: "end_turn", stop_hook_active: false }),
    hears(
      { additionalContext, permissionDecision, permissionDecisionReason, behavior, message, interrupt },
      { hookName },
    ) {
      if (hookName) return behavior === "deny" ? { denied: message, halts: interrupt } : {};
      return { told: additionalContext, denied: permissionDecision === "deny" ? permissionDecisionReason : undefined };
    },
  },
};

/** Stands for the times and process ids that differ from one real payload to the next. */
let clock = Date.now();

const claude = ({ session, cwd }, event, fields) => ({ session_id: session, cwd, hook_event_name: event, ...fields });
const claudeCall = ({ id, command }) => ({ tool_name: "Bash", tool_input: { command }, tool_use_id: id });
export const rolloutOf = ({ home, session }) => join(home, `rollouts/rollout-${session}.jsonl`);
const codex = (at, event, fields) => claude(at, event, { transcript_path: rolloutOf(at), ...fields });
const gemini = (at, event, fields) => claude(at, event, { timestamp: new Date(++clock).toISOString(), ...fields });
const geminiCall = ({ command }) => ({ tool_name: "run_shell_command", tool_input: { command } });
const opencode = ({ session, cwd }, event, fields = {}) => ({ event, session, cwd, ...fields });
const opencodeCall = ({ id, command }) => ({ callID: id, tool: "bash", input: { command } });
const copilot = ({ session, cwd }, fields) => ({ sessionId: session, timestamp: ++clock, cwd, ...fields });
