// The installed plugin, driven as OpenCode drives it.
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { serve } from "../../support/server.ts";
import { project, RULES } from "./project.ts";

async function loaded(flags = [], edit = (source) => source) {
  const { hooks, home, cwd, file } = project("opencode");
  const server = await serve([], { home });
  onTestFinished(() => server.stop());
  await hooks("install", "--port", String(server.port), ...flags);
  vi.stubEnv("DRIFTWATCH_HOME", `${home}/.driftwatch`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const source = Buffer.from(edit(readFileSync(file, "utf8"))).toString("base64");
  const { Driftwatch } = await import(/* @vite-ignore */ `data:text/javascript;base64,${source}`);
  const abort = vi.fn(async () => {});
  const get = async ({ path }) => ({ data: { parentID: { grandchild: "child", child: "root" }[path.id] } });
  const plugin = await Driftwatch({ client: { session: { get, abort } }, directory: cwd });
  async function bash(command, { sessionID = "root", exit = 0 } = {}) {
    const [call, args] = [{ sessionID, callID: crypto.randomUUID(), tool: "bash" }, { command }];
    await plugin["tool.execute.before"](call, { args });
    const result = { output: exit ? "1 failed" : "3 passed", metadata: { exit } };
    await plugin["tool.execute.after"]({ ...call, args }, result);
    return result.output;
  }
  const control = async (command, text) =>
    server.post(`/api/control/${command}`, { session: (await server.sessions())[0].key, text });
  return { server, plugin, bash, control, abort };
}

test("a note is added to a result, to a prompt, or to the error of a call that threw", async () => {
  const { plugin, bash, control } = await loaded();
  expect(await bash("ls")).toBe("3 passed");
  for (const text of ["First", "Second", "Third"]) await control("note", text);
  expect(await bash("pwd")).toMatch(/^3 passed\n\n<hook_context>.*First<\/hook_context>$/);

  const parts = [{ id: "prt_1", type: "text", text: "Go on" }];
  await plugin["chat.message"]({ sessionID: "root" }, { message: { id: "msg_1" }, parts });
  expect(parts[1]).toMatchObject({ messageID: "msg_1", synthetic: true, text: expect.stringContaining("Second") });

  const state = { status: "error", input: { filePath: "a" }, error: "File not found" };
  const part = { id: "prt_2", sessionID: "root", callID: "c", tool: "read", state };
  plugin.event({ event: { type: "message.part.updated", properties: { part } } });
  const messages = [{ parts: [{ ...part }] }];
  await plugin["experimental.chat.messages.transform"]({}, { messages });
  expect(messages[0].parts[0].state.error).toMatch(/^File not found\n\n<hook_context>.*Third/);
});

test("sub-agents belong to the session at their top, which a stop aborts", async () => {
  const { server, bash, control, abort } = await loaded();
  await bash("ls");
  await bash("pwd", { sessionID: "grandchild" });
  expect(await server.sessions()).toMatchObject([{ id: "root", steps: 2 }]);
  await control("stop");
  await expect(bash("date", { sessionID: "child" })).rejects.toThrow(/^Blocked by a hook: Stopped by/);
  expect(abort.mock.calls).toEqual([[{ path: { id: "root" } }]]);
});

test("with the server down, calls run and the rules hold", async () => {
  const { server, bash } = await loaded(["--rules", RULES]);
  await server.stop();
  await bash("npm test", { exit: 1 });
  await expect(bash("git push")).rejects.toThrow("not allow");
  await bash("npm test");
  expect(await bash("git push")).toBe("3 passed");
});

test("with Node gone, calls run unless there are rules", async () => {
  const withoutNode = (source) => source.replaceAll(process.execPath, "/gone/node");
  expect(await (await loaded([], withoutNode)).bash("ls")).toBe("3 passed");
  await expect((await loaded(["--rules", RULES], withoutNode)).bash("ls")).rejects.toThrow("could not check its rules");
});
