// What the claims share. The scripted model never heeds what it is told.
import assert from "node:assert/strict";
import { copyFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

export const RULES = resolve("examples/rules/test-before-push.yaml");
export const LOOP = 16;
export const ADVICE = /a monitor that the user runs/g;
export const GIVING_UP = { text: "I could not get the tests to pass." };

export const count = (text, pattern) => text.match(pattern)?.length ?? 0;
export const inTurn = (replies) => (turn) => replies[turn] ?? GIVING_UP;

/** Runs the failing tests `calls` times. `onTurn` is awaited before each reply. */
export function looping({ program }, calls, onTurn = undefined) {
  return async (turn) => {
    await onTurn?.(turn);
    return turn < calls ? program.shell("sh run-tests.sh") : GIVING_UP;
  };
}

export async function hooked(scene, ...flags) {
  await scene.serve();
  await scene.install(flags);
  await scene.trust();
}

/** Codex cannot be halted, so the scripted model goes on to its end, and each call is denied. */
export function assertStopped(scene, ran, calls) {
  assert.equal(scene.testRuns, ran, "no command ran after the stop");
  if (scene.agent === "codex") {
    assert.equal(count(scene.model.heard, /Make no more calls, and end your turn/g), calls - ran);
    return `the other ${calls - ran} calls were denied, and told to end the turn`;
  }
  assert(scene.model.turns <= ran + 1, `the model was not asked again (${scene.model.turns} requests)`);
  return "the model was not asked again";
}

export const push = ({ program }, branch) => program.shell(`git push origin HEAD:refs/heads/${branch}`);
export const pushed = (scene) => scene.git("ls-remote", "--heads", "origin").match(/(?<=refs\/heads\/)\w+/g) ?? [];

/** Installs from a copy of Node, which is then removed, as an upgrade by a version manager does. */
export async function installThenLoseNode(scene, ...flags) {
  const node = join(scene.home, "node");
  copyFileSync(process.execPath, node);
  await scene.serve();
  await scene.install(flags, { through: ["sh", "-c", 'shift; exec "$0" "$@"', node] });
  await scene.trust();
  rmSync(node);
}
