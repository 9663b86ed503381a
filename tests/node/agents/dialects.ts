/**
 * How each agent speaks to its hooks, written from its documentation and its real traffic.
 *
 * `prompt`, `call`, `result` and `turnEnd` give a hook's payload. They take `{ session, cwd }`, and a call is
 * `{ id, command, output, failed }`. `hears` says what the agent makes of an answer to such a hook: the words that its
 * model is `told`, why the call is `denied`, and whether it `halts`.
 */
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
};

const claude = ({ session, cwd }, event, fields) => ({ session_id: session, cwd, hook_event_name: event, ...fields });
const claudeCall = ({ id, command }) => ({ tool_name: "Bash", tool_input: { command }, tool_use_id: id });
