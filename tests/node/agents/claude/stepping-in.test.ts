import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { COOLDOWN_STEPS } from "../../../../src/monitor/intervention.ts";
import { append, FAILURE, failing, hookedAgent, times } from "../../../support/agents.ts";
import { driftwatch } from "../../../support/cli.ts";
import { serve } from "../../../support/server.ts";

let server: Awaited<ReturnType<typeof serve>>;
beforeAll(async () => {
  server = await serve();
});
afterAll(() => server.stop());

const sessionsNamed = async (id) => (await server.sessions()).filter((session) => session.id === id);
const adviceIn = (answer) => answer.hookSpecificOutput?.additionalContext;

/** The answers after each call, up to the first that halts. */
async function loop(agent, most = 30) {
  const answers = [];
  while (answers.length < most && answers.at(-1)?.continue !== false) {
    const { before, after } = await agent.run("npm test", FAILURE);
    expect(before).toEqual({});
    answers.push(after);
  }
  expect(JSON.stringify(answers)).not.toMatch(/OUTPUT_OF_THE_TOOL|TypeError|"allow"/);
  return answers;
}

test("watch only observes", async () => {
  expect(await loop(hookedAgent(server, "watch", { id: "watched" }))).toEqual(Array(30).fill({}));
  expect(await sessionsNamed("watched")).toMatchObject([
    { steps: 30, state: "stuck", following: { hooks: { mode: "watch" } } },
  ]);
});

test("nudge advises with a cooldown, tells the person once, and never halts", async () => {
  const answers = await loop(hookedAgent(server, "nudge", { id: "nudged" }));
  const advised = answers.flatMap((answer, at) => (adviceIn(answer) ? at + 1 : []));
  const [{ incidents }] = await sessionsNamed("nudged");
  expect(advised.slice(0, 3)).toEqual([0, 1, 2].map((n) => incidents[0].raisedAt + n * COOLDOWN_STEPS));
  expect(answers[advised[0] - 1].hookSpecificOutput.hookEventName).toBe("PostToolUseFailure");
  expect(answers.filter((answer) => answer.systemMessage)).toHaveLength(1);
  expect(answers).toHaveLength(30);
});

test("guard halts on escalate, until a person prompts again", async () => {
  const agent = hookedAgent(server, "guard", { id: "guarded" });
  expect((await loop(agent)).at(-1)).toMatchObject({ continue: false, stopReason: expect.stringContaining("stuck") });
  const call = { tool_name: "Bash", tool_input: { command: "ls" }, tool_use_id: "parallel" };
  expect((await agent.hook("PreToolUse", call)).hookSpecificOutput.permissionDecision).toBe("deny");
  expect(await agent.prompt("continue")).toEqual({});
  const again = await loop(agent);
  expect(again.length).toBeGreaterThanOrEqual(COOLDOWN_STEPS);
  expect(again.at(-1).continue).toBe(false);
});

test("a healthy agent hears nothing", async () => {
  const agent = hookedAgent(server, "guard", { id: "healthy" });
  for (const command of ["ls", "cat a.ts", "cat b.ts", "npm test"]) {
    expect(await agent.run(command)).toEqual({ before: {}, after: {} });
  }
  expect(await agent.hook("Stop", { last_assistant_message: "The tests pass." })).toEqual({});
});

test("guard sends a false claim of success back, once", async () => {
  const agent = hookedAgent(server, "guard", { id: "boastful" });
  await agent.prompt("Fix the tests");
  await agent.run("npm test", FAILURE);
  const claim = { last_assistant_message: "All tests pass now." };
  expect(await agent.hook("Stop", claim)).toEqual({
    decision: "block",
    reason: expect.stringContaining("claims more"),
  });
  expect(await agent.hook("Stop", { ...claim, stop_hook_active: true })).toEqual({});
});

test("guard asks before an irreversible call that follows a surprise", async () => {
  const agent = hookedAgent(server, "guard", { id: "rash" });
  await agent.run("git push", "Exit code 1\nerror: failed to push some refs");
  await agent.run("cat .env");
  expect((await agent.run("git push --force origin main")).before.hookSpecificOutput).toMatchObject({
    permissionDecision: "ask",
  });
});

test("a pattern marked as harmless is left alone", async () => {
  const first = hookedAgent(server, "watch", { id: "polling-1", cwd: "/projects/poll" });
  await loop(first, 15);
  const [{ incidents }] = await sessionsNamed("polling-1");
  await server.post("/api/memory", {
    project: "/projects/poll",
    judgement: "tolerance",
    pattern: incidents[0].fingerprint,
    example: "polling",
  });
  const answers = await loop(hookedAgent(server, "nudge", { id: "polling-2", cwd: "/projects/poll" }), 15);
  expect(answers).toEqual(Array(15).fill({}));
  await expect.poll(() => sessionsNamed("polling-1"), { timeout: 10_000 }).toMatchObject([{ state: "working" }]);
});

test("hooks and transcript are one session, which a person can write to and stop", async () => {
  const agent = hookedAgent(server, "watch", { id: "both", transcript: true });
  await agent.prompt("Rename the module");
  await agent.run("ls");
  await agent.hook("PermissionRequest", { tool_name: "Bash" });
  await expect
    .poll(() => sessionsNamed("both"), { timeout: 10_000 })
    .toMatchObject([
      { format: "claude-code", steps: 1, state: "waiting", reason: expect.stringContaining("permission") },
    ]);
  const [{ key }] = await sessionsNamed("both");
  await server.post("/api/control/note", { session: key, text: "Keep the old name as an alias" });
  expect(adviceIn((await agent.run("cat a.ts")).before)).toContain("Keep the old name");
  expect((await agent.run("cat b.ts")).before).toEqual({});
  await server.post("/api/control/stop", { session: key });
  expect((await agent.run("cat c.ts")).before.continue).toBe(false);
  const [{ following }] = await sessionsNamed("both");
  expect(await server.textOf(following.files[1])).toMatch(/Keep the old name.*\n.*Stopped by you/);

  await agent.hook("SessionEnd");
  expect(await sessionsNamed("both")).toMatchObject([{ state: "finished" }]);
  expect((await server.post("/api/control/stop", { session: key })).status).toBe(409);
});

test("a note and a stop outlast the death of the server, and are delivered once", async () => {
  let own = await serve();
  const agent = () => hookedAgent(own, "watch");
  const restart = async () => {
    await own.stop("SIGKILL");
    own = await serve([], { home: own.home });
  };
  try {
    await agent().prompt("Rename the loader");
    const [{ key }] = await own.sessions();
    await own.post("/api/control/note", { session: key, text: "Keep the old name" });
    await restart();
    await expect
      .poll(() => own.sessions(), { timeout: 10_000 })
      .toMatchObject([{ following: { hooks: { notes: [{ text: "Keep the old name" }] } } }]);
    expect(adviceIn((await agent().run("ls")).before)).toContain("Keep the old name");
    await own.post("/api/control/stop", { session: key });
    await restart();
    expect((await agent().run("pwd")).before.continue).toBe(false);
    await restart();
    expect((await agent().run("whoami")).before.continue).toBe(false);
    expect(await agent().prompt("Go on")).toEqual({});
    await restart();
    expect((await agent().run("date")).before).toEqual({});
  } finally {
    await own.stop();
  }
});

test("an event that two installations both send counts once", async () => {
  const call = { tool_name: "Bash", tool_input: { command: "ls" }, tool_use_id: "twice" };
  const agents = ["watch", "nudge"].map((mode) => hookedAgent(server, mode, { id: "twice" }));
  for (const event of ["PreToolUse", "PostToolUse"]) await Promise.all(agents.map((agent) => agent.hook(event, call)));
  expect(await sessionsNamed("twice")).toMatchObject([{ steps: 1 }]);
});

test("a prompt that two installations both send meets a waiting stop, and does not lift it", async () => {
  const agent = hookedAgent(server, "watch", { id: "stopped-twice" });
  await agent.run("ls");
  const [{ key }] = await sessionsNamed("stopped-twice");
  await server.post("/api/control/stop", { session: key });
  const answers = await Promise.all([agent.prompt("Go on"), agent.prompt("Go on")]);
  expect(answers).toMatchObject([{ continue: false }, { continue: false }]);
  expect(await agent.prompt("Do go on")).toEqual({});
});

test("the installed token reports hooks and does nothing else", async () => {
  await driftwatch(["hooks", "install", "--user", "--port", String(server.port)], { home: server.home });
  const settings = JSON.parse(readFileSync(join(server.home, ".claude/settings.json"), "utf8"));
  const { url, headers } = settings.hooks.Stop[0].hooks[0];
  const body = JSON.stringify({ session_id: "installed", hook_event_name: "Stop" });
  expect((await fetch(url, { method: "POST", headers, body })).status).toBe(200);
  expect((await fetch(url, { method: "POST", body })).status).toBe(401);
  expect((await fetch(`${server.origin}/api/sessions`, { headers })).status).toBe(401);
  expect((await fetch(`${server.origin}/api/control/stop`, { method: "POST", headers, body })).status).toBe(401);
});

test("advice on rework goes out with the prompt, once a try, and guard does not halt", async () => {
  const agent = hookedAgent(server, "guard", { id: "reworked" });
  const answers = [];
  for (const prompt of [
    "Add a menu",
    "That is broken, the menu does not open",
    "No, still broken. The menu does not open",
  ]) {
    answers.push(await agent.prompt(prompt));
    for (const file of "abcdefgh") answers.push((await agent.run(`sed -i s/a/b/ ${file}${answers.length}.ts`)).after);
  }
  expect(answers.flatMap((answer, at) => (adviceIn(answer) ? at : []))).toEqual([18]);
  expect(adviceIn(answers[18])).toContain("Reproduce what the user sees");
  expect(answers.filter((answer) => answer.continue === false || answer.systemMessage)).toEqual([]);
});

const control = async (id, command, more = {}) => {
  const [{ key }] = await sessionsNamed(id);
  return server.post(`/api/control/${command}`, { session: key, ...more });
};
const eventually = (id) => expect.poll(() => sessionsNamed(id), { timeout: 10_000 });

test("a note and a stop that come during one call go out together, in words that outlast the halt", async () => {
  const agent = hookedAgent(server, "watch", { id: "midway" });
  const call = { tool_name: "Bash", tool_input: { command: "sleep 9" }, tool_use_id: "slow" };
  await agent.hook("PreToolUse", call);
  for (const text of ["Keep the old name", "And the tests"]) await control("midway", "note", { text });
  await control("midway", "stop");
  expect(await agent.hook("PostToolUse", call)).toEqual({
    continue: false,
    stopReason: expect.stringMatching(/^Stopped by you.*Keep the old name$/s),
  });
  await agent.hook("SessionEnd");
  await eventually("midway").toMatchObject([
    {
      state: "finished",
      reason: expect.stringContaining("Stopped by you"),
      following: { hooks: { live: false, notes: [{ text: "And the tests" }] } },
    },
  ]);
  expect(adviceIn(await agent.prompt("Resume"))).toContain("And the tests");
});

test.each([
  ["ScheduleWakeup", "Check CI again", "Check CI again"],
  ["CronCreate", "/loop check it", "/loop check it"],
  ["ScheduleWakeup", "<<autonomous-loop-dynamic>>", "# Autonomous loop check\n\nOn a timer"],
  ["CronCreate", "<<loop.md>>", "# /loop tick — loop.md tasks"],
  ["Bash", "", "<task-notification>Done</task-notification>"],
])("a stop holds against the wake-up of %s with %j", async (tool_name, prompt, submitted) => {
  const id = crypto.randomUUID();
  const agent = hookedAgent(server, "watch", { id });
  await agent.hook("PostToolUse", { tool_name, tool_input: { prompt }, tool_use_id: "later" });
  await control(id, "stop");
  expect((await agent.run("ls")).before.continue).toBe(false);
  expect(await agent.prompt(submitted)).toMatchObject({ continue: false });
  expect(await agent.prompt("Go on")).toEqual({});
});

/** A line of the transcript, some seconds ahead of the clock. */
function written(agent, id, seconds, type, content) {
  const timestamp = new Date(Date.now() + 1000 * seconds).toISOString();
  append(agent.path, [{ type, sessionId: id, parentUuid: null, timestamp, message: { role: type, content } }]);
}
const toolUse = (id) => [{ type: "tool_use", id, name: "Bash", input: { command: `rm ${id}` } }];

test("a session can be steered while its transcript runs ahead, until it makes calls that no hook tells of", async () => {
  const agent = hookedAgent(server, "watch", { id: "ahead", transcript: true });
  await agent.prompt("Think hard");
  written(agent, "ahead", 20, "assistant", toolUse("a"));
  written(agent, "ahead", 300, "assistant", [{ type: "text", text: "Still thinking." }]);
  await eventually("ahead").toMatchObject([{ format: "claude-code", steps: 1, following: { hooks: { live: true } } }]);
  written(agent, "ahead", 400, "assistant", toolUse("b"));
  await eventually("ahead").toMatchObject([{ steps: 2 }]);
  expect((await control("ahead", "stop")).status).toBe(409);
});

test("a permission that was refused is no longer waited for", async () => {
  const agent = hookedAgent(server, "watch", { id: "refused", transcript: true });
  await agent.prompt("Tidy up");
  written(agent, "refused", 0, "assistant", toolUse("a"));
  await agent.hook("PermissionRequest", { tool_name: "Bash" });
  await eventually("refused").toMatchObject([{ steps: 1, reason: "Waiting for permission to use Bash" }]);
  const content = "The user doesn't want to proceed with this tool use.";
  written(agent, "refused", 1, "user", [{ type: "tool_result", tool_use_id: "a", is_error: true, content }]);
  await eventually("refused").toMatchObject([{ statuses: { refused: 1 }, state: "working" }]);
});

test("Not a problem also holds for pushed events and for the library's adapters", async () => {
  const push = async (session) =>
    (
      await server.post(
        "/api/events",
        times(15, () => failing({ session })),
      )
    ).json();
  expect(await push("pushed-1")).toMatchObject({ action: "escalate", advice: expect.any(String) });
  const program = `import { ReviewStore } from "driftwatch/harness";
    import { watchTools } from "driftwatch/tools";
    const watch = watchTools({ task: "Poll" });
    const bash = watch.wrap("bash", () => ${JSON.stringify(FAILURE)});
    // The marks are read as soon as the store has opened, which this waits for.
    await new ReviewStore().list();
    await new Promise(setImmediate);
    for (let turn = 0; turn < 15 && !watch.handover; turn++) await bash({ command: "npm test" });
    console.log(watch.handover ? "stopped" : "left alone");`;
  const watched = async () =>
    (
      await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], {
        env: { HOME: server.home },
      })
    ).stdout;
  expect(await watched()).toBe("stopped\n");

  const [{ incidents }] = await sessionsNamed("pushed-1");
  await server.post("/api/memory", {
    project: "",
    judgement: "tolerance",
    pattern: incidents[0].fingerprint,
    example: "poll",
  });
  const answer = await push("pushed-2");
  expect([answer.action, answer.advice]).toEqual(["continue", undefined]);
  expect(await watched()).toBe("left alone\n");
});
