import { existsSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { COOLDOWN_STEPS } from "../../../src/monitor/intervention.ts";
import { Monitor } from "../../../src/monitor/monitor.ts";
import { AGENTS } from "../../../src/node/agents/agents.ts";
import { install, installationOf, uninstall } from "../../../src/node/agents/install.ts";
import { serve } from "../../support/server.ts";
import { DIALECTS } from "./dialects.ts";
import { hookedPlayer, PLAYERS } from "./players.ts";

let server: Awaited<ReturnType<typeof serve>>;
beforeAll(async () => {
  server = await serve();
});
afterAll(async () => {
  await server.stop();
  rmSync(server.home, { recursive: true });
});

const LOOP = Array(30).fill("npm test");
const wordsIn = ({ told }) => told.map(({ text }) => text).join("\n");
const sessionOf = async ({ session }) => (await server.sessions()).find(({ id }) => id === session);

test("every agent has a dialect", () => {
  expect(Object.keys(DIALECTS).sort()).toEqual(AGENTS.map(({ name }) => name).sort());
});

describe.each(Object.entries(PLAYERS))("%s", (_, play) => {
  test("hears nothing while all is well", async () => {
    const commands = ["ls", "cat a.ts", "cat b.ts", "pytest"];
    expect(await play(server, commands)).toEqual({ ran: commands, told: [], stopped: false });
  });

  test("in a loop is advised with a cooldown, never in the tool's words, and is then stopped", async () => {
    const played = await play(server, LOOP);
    const advised = played.told.filter(({ text }) => !text.includes("Stopped")).map(({ after }) => after);
    expect(advised.length).toBeGreaterThan(0);
    expect(advised).toEqual(advised.map((_, at) => advised[0] + at * COOLDOWN_STEPS));
    expect(wordsIn(played)).not.toContain("OUTPUT_OF_THE_TOOL");
    expect(played.stopped).toBe(true);
    expect(played.ran.length).toBeGreaterThan(advised[0]);
    expect(played.ran.length).toBeLessThan(LOOP.length);
  });

  test("is left alone in a loop that is marked Not a problem", async () => {
    expect(await play(server, LOOP, { tolerated: await patternOfLoop(play) })).toEqual({
      ran: LOOP,
      told: [],
      stopped: false,
    });
  });

  test("is denied what the rules forbid, also after a failed check, and is told why", async () => {
    const played = await play(server, ["git push", "npm test", "git push", "pytest", "git push"], { rules: true });
    expect(played).toMatchObject({ ran: ["npm test", "pytest", "git push"], stopped: false });
    expect(played.told.filter(({ text }) => text.includes("not allow")).map(({ after }) => after)).toEqual([0, 1]);
  });
});

/** The fingerprint of the loop's incident, as that player reports the loop. */
async function patternOfLoop(play) {
  const before = new Set((await server.sessions()).map(({ id }) => id));
  await play(server, LOOP);
  const hooked = (await server.sessions()).find(({ id }) => !before.has(id));
  if (hooked) return hooked.incidents[0].fingerprint;
  const monitor = new Monitor();
  const output = "Error: FAIL src/sum.test.ts\nTypeError: OUTPUT_OF_THE_TOOL is not a function";
  for (const command of LOOP) monitor.observe({ name: "bash", input: { command }, output, ok: false });
  return monitor.incidents[0].fingerprint;
}

describe.each(AGENTS)("the hooks of $label", ({ name, label, allows }) => {
  const control = async (player, command, more) =>
    server.post(`/api/control/${command}`, { session: (await sessionOf(player)).key, ...more });
  const started = async (mode = "watch") => {
    const player = hookedPlayer(server, name, { mode });
    await player.play(["ls"]);
    return player;
  };

  test("put a loop on the wall, and in watch mode do no more", async () => {
    const player = hookedPlayer(server, name, { mode: "watch" });
    expect(await player.play(LOOP)).toEqual({ ran: LOOP, told: [], stopped: false });
    expect(await sessionOf(player)).toMatchObject({
      statuses: { failed: LOOP.length },
      state: "stuck",
      following: { hooks: { agent: label, mode: "watch", live: true } },
    });
  });

  test("never stop in nudge mode", async () => {
    expect(await hookedPlayer(server, name, { mode: "nudge" }).play(LOOP)).toMatchObject({ ran: LOOP });
  });

  test("deliver each note once, but none that was withdrawn", async () => {
    const player = await started();
    for (const text of ["First note", "Second note", "Third note"]) await control(player, "note", { text });
    const { id } = (await sessionOf(player)).following.hooks.notes[1];
    expect((await control(player, "withdraw", { note: id })).status).toBe(200);
    const words = wordsIn(await player.play(["pwd", "date", "id", "df"], null));
    expect(words.match(/\w+(?= note$)/gm)).toEqual(["First", "Third"]);
    expect((await control(player, "withdraw", { note: id })).status).toBe(409);
  });

  test("deliver both a note and a stop, which stands until a person prompts", async () => {
    const player = await started();
    await control(player, "note", { text: "Keep the old name" });
    await control(player, "stop");
    const plays = [await player.play(["pwd"], null), await player.play(["date"], null)];
    expect(plays).toMatchObject(Array(2).fill({ ran: [], stopped: true }));
    expect(await sessionOf(player)).toMatchObject({ state: "waiting", reason: expect.stringContaining("Stopped by") });
    plays.push(await player.play(["id"], "Go on"));
    expect(plays.at(-1)).toMatchObject({ ran: ["id"], stopped: false });
    expect(
      plays
        .map(wordsIn)
        .join()
        .match(/Keep the old name/g),
    ).toHaveLength(1);
  });

  test("deliver a stop that was sent to an idle agent, unless it was withdrawn", async () => {
    const player = await started();
    await player.end("Done.");
    await control(player, "stop");
    expect(await player.play(["pwd"], "Next task")).toMatchObject({ ran: [], stopped: true });
    expect(await player.play(["date"], "Next task, really")).toMatchObject({ ran: ["date"] });
    await control(player, "stop");
    await control(player, "withdraw");
    expect(await player.play(["id"], null)).toMatchObject({ ran: ["id"] });
  });

  test.runIf(allows.tell.includes("turn-end"))("send a false claim back, once", async () => {
    const player = hookedPlayer(server, name);
    await player.play(["npm test"]);
    expect((await player.end("All tests pass now.")).told).toContain("claims more");
    expect((await player.end("All tests pass now, truly.")).told).toBeUndefined();
  });

  test("are installed once, keep their rules through a change of mode, and leave nothing behind", async () => {
    process.env.DRIFTWATCH_HOME = `${server.home}/.driftwatch`;
    const scope = { agent: name, project: server.home };
    const { file } = await installationOf(scope);
    const rules = resolve("examples/rules/test-before-push.yaml");
    await install({ ...scope, mode: "guard", port: 1, rules });
    const first = readFileSync(file, "utf8");
    await install({ ...scope, mode: "guard", port: 1, rules });
    expect(readFileSync(file, "utf8")).toBe(first);
    await install({ ...scope, mode: "watch", port: 1 });
    expect(readFileSync(file, "utf8")).toContain(rules);
    expect(readFileSync(file, "utf8")).not.toContain("/guard");
    await uninstall(scope);
    expect(existsSync(file)).toBe(false);
  });
});
