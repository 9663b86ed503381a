// Hands OpenCode's events to the commands in HOOKS, and carries out their answers.
import { execFile } from "node:child_process";

/** A command's answer or, if it gave none that can be trusted, why not. */
function ask([program, ...args], payload, timeout) {
  return new Promise((resolve) => {
    const child = execFile(program, args, { timeout, windowsHide: true }, (error, stdout, stderr) => {
      try {
        resolve(error ? { failure: `${stderr}${HOOKS.unchecked}` } : JSON.parse(stdout || "{}"));
      } catch {
        resolve({ failure: HOOKS.unchecked });
      }
    });
    // A command that ends without reading is reported above.
    child.stdin?.on("error", () => {}).end(JSON.stringify(payload));
  }).catch(() => ({ failure: HOOKS.unchecked }));
}

const asContext = (text) => `\n\n<hook_context>${text}</hook_context>`;

export const Driftwatch = async ({ client, directory }) => {
  /** For each session, the one at the top of its sub-agents. */
  const roots = new Map();
  /** The calls that have begun, and what the model is to be told of those that ended in an error. */
  const running = new Set();
  const toldOfErrors = new Map();
  /** OpenCode does not wait for the handler of `event`, so all take turns to keep their order. */
  let queue = Promise.resolve();

  async function rootOf(id) {
    if (!roots.has(id)) {
      const parent = (await client.session.get({ path: { id } }).catch(() => undefined))?.data?.parentID;
      roots.set(id, parent ? await rootOf(parent) : id);
    }
    return roots.get(id);
  }

  async function answerTo(id, fields, isRuled) {
    const session = await rootOf(id);
    const payload = { ...fields, session, agent: session === id ? undefined : id, cwd: directory };
    const [advice, rules] = await Promise.all([
      HOOKS.report ? ask(HOOKS.report, payload, 3000) : {},
      HOOKS.rules && isRuled ? ask(HOOKS.rules, payload, 600_000) : {},
    ]);
    if (advice.warn) client.tui.showToast({ body: { message: advice.warn, variant: "warning" } }).catch(() => {});
    return { ...advice, session, deny: advice.deny ?? rules.deny ?? rules.failure };
  }

  function send(id, fields, isRuled = false) {
    const answer = queue.then(() => answerTo(id, fields, isRuled));
    queue = Promise.allSettled([answer]);
    return answer;
  }

  /** `tool.execute.after` does not fire for a call that ends in an error. */
  async function reportError({ id, sessionID, callID, tool, state: { input, error, metadata } }) {
    const hasRun = running.delete(`${sessionID} ${callID}`);
    const state = { error, metadata: { interrupted: metadata?.interrupted } };
    const answer = send(sessionID, { event: "result", callID, tool, input, state }, hasRun);
    toldOfErrors.set(id, answer);
    if (!(await answer).tell) toldOfErrors.delete(id);
  }

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
      const { tell } = await send(sessionID, { event: "prompt", text: typed.map(({ text }) => text).join("\n") });
      if (!tell) return;
      const id = `${parts.at(-1).id}0`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", synthetic: true, text: asContext(tell) });
    },

    async "tool.execute.before"({ sessionID, callID, tool }, { args: input }) {
      const { session, deny, stop } = await send(sessionID, { event: "call", callID, tool, input }, true);
      if (stop) await client.session.abort({ path: { id: session } }).catch(() => {});
      if (deny) throw new Error(`Blocked by a hook: ${deny}`);
      running.add(`${sessionID} ${callID}`);
    },

    async "tool.execute.after"({ sessionID, callID, tool, args: input }, result) {
      // A sub-agent that failed has no result, and an MCP tool has `content` for `output`.
      if (!result) return;
      running.delete(`${sessionID} ${callID}`);
      const output = result.output ?? result.content?.map(({ text }) => text ?? "").join("\n");
      const state = result.isError ? { error: output } : { output, metadata: { exit: result.metadata?.exit } };
      const { tell } = await send(sessionID, { event: "result", callID, tool, input, state }, true);
      if (tell && result.output === undefined) result.content?.push({ type: "text", text: asContext(tell) });
      else if (tell) result.output += asContext(tell);
    },

    /** Runs before each request to the model, on a copy of the conversation. */
    async "experimental.chat.messages.transform"(_, { messages }) {
      for (const part of messages.flatMap(({ parts }) => parts)) {
        const tell = (await toldOfErrors.get(part.id))?.tell;
        if (tell) part.state = { ...part.state, error: part.state.error + asContext(tell) };
      }
    },

    async event({ event: { type, properties } }) {
      const { sessionID, part, permission } = properties ?? {};
      if (type === "message.part.updated" && part.state?.status === "error") await reportError(part);
      else if (type === "session.idle") await send(sessionID, { event: "turn-end" });
      else if (type === "permission.asked") {
        await send(sessionID, { event: "waiting", text: `Waiting for permission to use ${permission}` });
      }
    },

    async dispose() {
      await Promise.all([...new Set(roots.values())].map((id) => send(id, { event: "session-end" })));
    },
  };
};
