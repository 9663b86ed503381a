// One real agent in a scratch HOME, with a small project, a scripted model and a Driftwatch server, all on loopback.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { driftwatch, scratch } from "../../support/cli.ts";
import { serve } from "../../support/server.ts";
import { trustCodexHooks } from "./codex-trust.ts";
import { programOf } from "./install.ts";
import { scriptedModel } from "./model.ts";
import { PROGRAMS, put } from "./programs.ts";

const TESTS = `echo run >> "$HOME/test-runs"
if [ -f fixed.txt ]; then echo "1 passed in 0.01s"; exit 0; fi
echo "FAILED test_login.py::test_login - KeyError: token"; echo "1 failed in 0.01s"; exit 1
`;

export class Scene {
  #root = realpathSync(scratch());
  #script;
  /** The quote and the space try the quoting of hook commands. */
  home = join(this.#root, "o'hara home");
  cwd = join(this.#root, "shop");
  output = "";

  static async open(agent) {
    const scene = new Scene();
    const program = PROGRAMS[agent];
    mkdirSync(scene.home);
    scene.model = await scriptedModel((turn) => scene.#script(turn));
    const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
    const env = { HOME: scene.home, PATH, npm_config_update_notifier: "false" };
    Object.assign(scene, { agent, program, env: { ...env, ...program.configure(scene.home, scene.model.url) } });
    put(join(scene.cwd, "run-tests.sh"), TESTS);
    put(join(scene.cwd, "package.json"), { scripts: { test: "sh run-tests.sh" } });
    scene.git("init", "--quiet");
    scene.git("init", "--quiet", "--bare", "../origin.git");
    scene.git("remote", "add", "origin", "../origin.git");
    scene.git("add", ".");
    scene.git("-c", "user.name=check", "-c", "user.email=check@example.invalid", "commit", "--quiet", "-m", "Start");
    return scene;
  }

  git = (...args) => execFileSync("git", args, { cwd: this.cwd, env: this.env, encoding: "utf8", stdio: "pipe" });

  driftwatch = (args, options) => driftwatch(args, { home: this.home, cwd: this.cwd, env: this.env, ...options });

  async serve() {
    this.server = await serve([], { home: this.home, env: this.env, port: this.server?.port });
  }

  async install(flags, options) {
    const args = ["hooks", "install", "--agent", this.agent, "--port", String(this.server.port), ...flags];
    const { code, stderr } = await this.driftwatch(args, options);
    assert.equal(code, 0, stderr);
  }

  /** Does what a person must before the agent runs the hooks. */
  async trust() {
    this.program.trustFolder?.(this.home, this.cwd);
    await this.approveHooks();
  }

  async approveHooks() {
    if (this.agent === "codex") await trustCodexHooks(programOf("codex"), this);
  }

  /** What `driftwatch doctor` says of this agent. */
  async doctor() {
    const { stdout } = await this.driftwatch(["doctor", "--json"]);
    return JSON.parse(stdout).agents.find(({ agent }) => agent === this.agent);
  }

  /** Runs the agent to its end. `script(turn)` gives each reply of the model. */
  async run(script, args = this.program.args("Make the tests pass")) {
    const failures = [];
    this.model.turns = 0;
    this.#script = async (turn) => {
      try {
        return await script(turn);
      } catch (error) {
        failures.push(error);
        return { text: "The check failed." };
      }
    };
    const { cwd, env } = this;
    const child = spawn(programOf(this.agent), args, { cwd, env, stdio: ["ignore", "pipe", "pipe"], timeout: 300_000 });
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (this.output += chunk));
    const [code, signal] = await once(child, "close");
    if (failures.length > 0) throw failures[0];
    assert.equal(signal, null, "the agent ended by itself");
    return code;
  }

  get testRuns() {
    const file = join(this.home, "test-runs");
    return existsSync(file) ? readFileSync(file, "utf8").split("\n").length - 1 : 0;
  }

  /** The one session on the wall, once `check` no longer throws for it. Transcripts are written a little late. */
  async session(check = () => {}) {
    for (let tries = 1; ; tries++) {
      const sessions = await this.server.sessions();
      try {
        assert.equal(sessions.length, 1, "the hooks and the transcript are one session");
        check(sessions[0]);
        return sessions[0];
      } catch (error) {
        if (tries === 60) throw error;
      }
      await sleep(250);
    }
  }

  async close() {
    this.model.close();
    await this.server?.stop();
    if (!process.env.DRIFTWATCH_KEEP) rmSync(this.#root, { recursive: true, force: true });
  }
}
