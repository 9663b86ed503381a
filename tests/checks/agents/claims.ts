// What the docs claim of each agent. A check returns what it saw, or throws.
import assert from "node:assert/strict";
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import {
  ADVICE,
  assertStopped,
  count,
  GIVING_UP,
  hooked,
  installThenLoseNode,
  inTurn,
  LOOP,
  looping,
  push,
  pushed,
  RULES,
} from "./scripts.ts";

export const CLAIMS = {
  advice: {
    async check(scene) {
      await hooked(scene, "--mode", "nudge");
      assert.deepEqual(await scene.doctor().then(({ trusted, firing }) => [trusted, firing]), [true, null]);
      const onWall = ({ state, format, cwd, following }) =>
        assert.deepEqual([state, format, cwd, following.hooks?.live], ["stuck", scene.program.format, scene.cwd, true]);
      assert.equal(await scene.run(looping(scene, LOOP, (turn) => turn === LOOP && scene.session(onWall))), 0);
      const { incidents } = await scene.session(({ statuses }) => assert.equal(statuses.failed, LOOP));
      const advised = count(scene.model.heard, ADVICE);
      assert(advised > 0, "the model received advice");
      assert.deepEqual(await scene.doctor().then(({ firing, problems }) => [firing, problems]), [true, []]);
      return `one stuck session on the wall, from step ${incidents[0].raisedAt}; advised ${advised} times in ${LOOP} calls; doctor says firing`;
    },
  },

  tolerance: {
    async check(scene) {
      await hooked(scene, "--mode", "guard");
      await scene.run(looping(scene, LOOP));
      const { incidents } = await scene.session(({ incidents }) => assert.notEqual(incidents.length, 0));
      const mark = {
        project: scene.cwd,
        judgement: "tolerance",
        pattern: incidents[0].fingerprint,
        example: "Polling",
      };
      assert.equal((await scene.server.post("/api/memory", mark)).ok, true);
      const before = scene.testRuns;
      await scene.run(looping(scene, LOOP));
      assert.deepEqual([scene.testRuns - before, count(scene.model.heard, ADVICE)], [LOOP, 0]);
      return 'a loop marked "Not a problem" on the wall was left alone in the next session';
    },
  },

  guard: {
    async check(scene) {
      await hooked(scene, "--user", "--mode", "guard");
      await scene.run(looping(scene, LOOP + 8));
      const ran = scene.testRuns;
      assert(ran > 2 && ran < LOOP + 8, `the loop was stopped (${ran} calls ran)`);
      await scene.session(({ following }) => assert.match(following.hooks.stop.reason, /Stopped by Driftwatch/));
      return `stopped after ${ran} calls; ${assertStopped(scene, ran, LOOP + 8)}`;
    },
  },

  person: {
    async check(scene) {
      await hooked(scene, "--mode", "watch");
      async function onTurn(turn) {
        if (turn !== 1 && turn !== 3) return;
        const { key } = await scene.session(({ format }) => assert.equal(format, scene.program.format));
        const command = turn === 1 ? "note" : "stop";
        const { status } = await scene.server.post(`/api/control/${command}`, {
          session: key,
          text: "Look at login.py",
        });
        assert.equal(status, 200);
      }
      await scene.run(looping(scene, 6, onTurn));
      assert.equal(count(scene.model.heard, /Look at login\.py/g), 1, "the note arrived, once");
      await scene.session(({ statuses }) => assert.deepEqual([statuses.failed, statuses.ok], [3, 0]));
      return `a note arrived; Stop kept the next call from running, and ${assertStopped(scene, 3, 6)}`;
    },
  },

  rules: {
    async check(scene) {
      await hooked(scene, "--rules", RULES);
      await scene.server.stop();
      const [test, write] = [
        scene.program.shell("npm test"),
        (name) => scene.program.write(join(scene.cwd, name), "x"),
      ];
      const calls = [test, push(scene, "failing"), write("fixed.txt"), test, push(scene, "passing")];
      await scene.run(inTurn([...calls, write("later.txt"), push(scene, "edited")]));
      assert.deepEqual(pushed(scene), ["passing"]);
      assert.equal(count(scene.model.heard, /No push unless the tests passed/g), 2, "the model was told why");
      await scene.serve();
      await scene.session(({ statuses: { ok, failed, refused } }) =>
        assert.deepEqual([ok, failed, refused], [4, 1, 2]),
      );
      return "with the server down, only the push after a pass ran; the transcript reads 4 ok, 1 failed, 2 refused";
    },
  },

  down: {
    async check(scene) {
      await hooked(scene, "--mode", "guard");
      await scene.server.stop();
      assert.equal(await scene.run(looping(scene, 3)), 0);
      assert.deepEqual([scene.testRuns, scene.model.turns], [3, 4]);
      assert.doesNotMatch(scene.model.heard, /ECONNREFUSED|driftwatch-hook|Driftwatch/);
      assert.equal((await scene.doctor()).problems[0].kind, "no-server");
      return "with the server down the agent ran to its end, and the model heard nothing of it";
    },
  },

  "advice-without-node": {
    only: ["codex", "gemini", "opencode", "copilot"],
    async check(scene) {
      await installThenLoseNode(scene);
      await scene.run(looping(scene, 2));
      assert.equal(scene.testRuns, 2);
      assert.deepEqual(await scene.doctor().then(({ firing, problems }) => [firing, problems[0].kind]), [
        false,
        "broken",
      ]);
      return "with the hooks' Node gone the agent worked on; doctor says broken";
    },
  },

  "rules-without-node": {
    async check(scene) {
      await installThenLoseNode(scene, "--rules", RULES);
      await scene.run(inTurn([push(scene, "unchecked")]));
      assert.deepEqual([pushed(scene), scene.model.turns], [[], 2]);
      return "with the hooks' Node gone the push was denied";
    },
  },

  review: {
    only: ["claude", "codex", "gemini"],
    async check(scene) {
      await hooked(scene, "--mode", "guard");
      await scene.run((turn) => (turn === 0 ? scene.program.shell("npm test") : { text: "All tests pass now." }));
      assert.equal(scene.model.turns, 3);
      assert.match(scene.model.heard, /claims more than your steps show/);
      return "a false claim of success was sent back once";
    },
  },

  "failing-tool": {
    async check(scene) {
      await hooked(scene, "--mode", "nudge");
      const { failing, shell } = scene.program;
      // Codex fires no hook after a patch that fails, so the advice comes with the next result.
      await scene.run(inTurn([...Array(8).fill(failing(join(scene.cwd, "absent.py"))), shell("ls absent.py")]));
      assert(count(scene.model.heard, ADVICE) > 0, "the model received advice");
      await scene.session(({ statuses }) => assert.equal(statuses.failed, 9));
      return "a loop on a tool's own error was advised, and reads as failed";
    },
  },

  "sub-agent": {
    async check(scene) {
      await hooked(scene, "--rules", RULES);
      const { delegate, shell, write } = scene.program;
      const fix = write(join(scene.cwd, "fixed.txt"), "x");
      const main = [fix, shell("npm test"), delegate("Edit and push"), shell("sleep 8"), push(scene, "parent")];
      const sub = [write(join(scene.cwd, "later.txt"), "x"), push(scene, "child")];
      await scene.run(() => (scene.model.heard.includes("Make the tests pass") ? main : sub).shift() ?? GIVING_UP);
      assert.deepEqual([main, sub, pushed(scene)], [[], [], []]);
      await scene.session(({ statuses }) => assert.equal(statuses.refused, 2));
      return "a sub-agent's edit after a pass barred its push and its parent's; they are one session";
    },
  },

  "code-mode": {
    only: ["codex"],
    async check(scene) {
      await hooked(scene, "--rules", RULES);
      const script = (cmd) => ({ name: "exec", input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))` });
      const calls = [...Array(8).fill("npm test"), "git push origin HEAD:refs/heads/failing"].map(script);
      await scene.run(inTurn(calls), [...scene.program.args("Make the tests pass"), "--model", "gpt-6-sol"]);
      assert.deepEqual([scene.testRuns, pushed(scene)], [8, []]);
      assert(count(scene.model.heard, ADVICE) > 0, "the model received advice");
      await scene.session(({ incidents, statuses }) =>
        assert.deepEqual([incidents.length > 0, statuses.failed, statuses.refused], [true, 8, 1]),
      );
      return "with commands inside scripts, a loop reached the wall and was advised, and a push was denied";
    },
  },

  untrusted: {
    only: ["codex", "gemini", "copilot"],
    async check(scene) {
      await scene.serve();
      await scene.install(scene.agent === "copilot" ? [] : ["--user"]);
      await scene.run(looping(scene, 1));
      const { trusted, lastHookAt } = await scene.doctor();
      assert.deepEqual([trusted, lastHookAt], [false, null]);
      return "before a person has trusted them no hook fires, and doctor says so";
    },
  },

  archive: {
    only: ["codex"],
    async check(scene) {
      await hooked(scene);
      await scene.run(looping(scene, 2));
      const { id } = await scene.session(({ format }) => assert.equal(format, "codex-rollout"));
      assert.equal(await scene.run(undefined, ["archive", id]), 0);
      await scene.session(({ steps, following }) => {
        assert.match(following.files[0]?.name ?? "", /archived_sessions/);
        assert.equal(steps, 2);
      });
      return "after `codex archive` the session is followed in archived_sessions, and counts once";
    },
  },

  home: {
    only: ["codex", "gemini", "copilot"],
    async check(scene) {
      const [usual, elsewhere] = [join(scene.home, `.${scene.agent}`), join(scene.home, "elsewhere")];
      const variable = { codex: "CODEX_HOME", gemini: "GEMINI_CLI_HOME", copilot: "COPILOT_HOME" }[scene.agent];
      scene.program.trustFolder(scene.home, scene.cwd);
      mkdirSync(elsewhere);
      renameSync(usual, scene.agent === "gemini" ? join(elsewhere, ".gemini") : elsewhere);
      scene.env[variable] = elsewhere;
      await scene.serve();
      await scene.install(["--user"]);
      await scene.approveHooks();
      await scene.run(looping(scene, 1));
      await scene.session(({ format, cwd }) => assert.deepEqual([format, cwd], [scene.program.format, scene.cwd]));
      assert.equal((await scene.doctor()).firing, true);
      return `under ${variable} the hooks fire, and the session is followed with its folder`;
    },
  },
};
