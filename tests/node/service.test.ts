import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI, driftwatch, scratch } from "../support/cli.ts";

const ODD = `runs $HOME 100% "a" <b> & c\\d`;

/** A laptop whose only programs are stand-ins for the service managers. They note their arguments. */
function laptop(platform, { fails = "never" } = {}) {
  const home = scratch();
  onTestFinished(() => rmSync(home, { recursive: true }));
  for (const folder of ["bin", ODD]) mkdirSync(join(home, folder));
  const script = `#!/bin/sh
    echo "$*" >> "$HOME/calls"
    case "$*" in
      *${fails}*) echo "no bus" >&2; exit 1;;
      bootstrap*) echo 1 > "$HOME/loaded";;
      bootout*) : > "$HOME/loaded";;
      print*) test -s "$HOME/loaded";;
    esac`;
  for (const name of ["systemctl", "launchctl"]) writeFileSync(join(home, "bin", name), script, { mode: 0o755 });
  writeFileSync(join(home, "platform.cjs"), `Object.defineProperty(process, "platform", { value: "${platform}" });`);
  const own = { PATH: join(home, "bin"), NODE_OPTIONS: `--require ${home}/platform.cjs` };
  return {
    home,
    service: (args, env = {}) => driftwatch(["service", ...args], { home, env: { ...own, ...env } }),
    calls: () => (existsSync(join(home, "calls")) ? readFileSync(join(home, "calls"), "utf8").trim().split("\n") : []),
    unit: (name = "driftwatch") => join(home, `.config/systemd/user/${name}.service`),
  };
}

test("systemd gets a private unit with the arguments as they were typed, and loses it again", async () => {
  const { home, service, calls, unit } = laptop("linux");
  const env = { DRIFTWATCH_WEBHOOK: "https://hooks.example/a%20b$c", OPENAI_API_KEY: "unasked" };
  const { stdout, code } = await service(["install", "--port", "7500", ODD], env);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/is at http:\/\/127.0.0.1:7500\/\?token=\w+/)]);
  const text = readFileSync(unit(), "utf8");
  const odd = String.raw`"runs $$HOME 100%% \"a\" <b> & c\\d"`;
  expect(text).toContain(`ExecStart="${process.execPath}" "${CLI}" "serve" "--no-open" "--port" "7500" ${odd}\n`);
  expect(text).toContain(
    `WorkingDirectory=${home}\nEnvironment="DRIFTWATCH_WEBHOOK=https://hooks.example/a%%20b$c"\nS`,
  );
  expect(statSync(unit()).mode & 0o077).toBe(0);
  expect(calls()).toEqual([
    "--user daemon-reload",
    "--user enable driftwatch.service",
    "--user restart driftwatch.service",
  ]);

  await service(["install", "forward", "https://watch.example"], { DRIFTWATCH_TOKEN: "dwt_1" });
  expect(readFileSync(unit("driftwatch-forward"), "utf8")).toMatch(/"forward" "https:\/\/watch.example"\n.*=dwt_1"/s);
  await service(["uninstall", "forward"]);
  expect([unit(), unit("driftwatch-forward")].map(existsSync)).toEqual([true, false]);
  await service(["uninstall"]);
  expect(calls().slice(-2)).toEqual(["--user disable --now driftwatch.service", "--user daemon-reload"]);
  expect((await service(["uninstall"])).stdout).toContain("No service is installed");
}, 30_000);

test("a service that is to ask a model takes its name and bearer token along", async () => {
  const { service, unit } = laptop("linux");
  await service(["install", "--judge"], { ANTHROPIC_AUTH_TOKEN: "bearer", CLAUDE_MODEL: "small" });
  expect(readFileSync(unit(), "utf8")).toContain('Environment="CLAUDE_MODEL=small"');
  expect(readFileSync(unit(), "utf8")).toContain('Environment="ANTHROPIC_AUTH_TOKEN=bearer"');
});

test("launchd gets an agent, which a second install replaces", async () => {
  const { home, service, calls } = laptop("darwin");
  const [file, domain] = [join(home, "Library/LaunchAgents/local.driftwatch.plist"), `gui/${process.getuid()}`];
  await service(["install"]);
  expect((await service(["install", ODD])).code).toBe(0);
  expect(
    calls()
      .filter((call) => !call.startsWith("print"))
      .slice(2),
  ).toEqual([`bootout ${domain}/local.driftwatch`, `bootstrap ${domain} ${file}`]);
  expect(readFileSync(file, "utf8")).toContain("&#60;b&#62; &#38; c");
  const reader = "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))";
  const python = spawnSync("python3", ["-c", reader, file], { encoding: "utf8" });
  if (!python.error) {
    const ProgramArguments = [process.execPath, CLI, "serve", "--no-open", ODD];
    expect(JSON.parse(python.stdout)).toMatchObject({ Label: "local.driftwatch", KeepAlive: true, ProgramArguments });
  }
  await service(["uninstall"]);
  expect([calls().at(-1), existsSync(file)]).toEqual([`bootout ${domain}/local.driftwatch`, false]);
}, 30_000);

test.each([
  [["--prot", "1"], /unknown option/],
  [["nowhere"], /no such file/],
  [["--port", "0"], /fixed --port/],
  [["--rules", "none.yaml"], /no rules file/],
  [["--judge"], /no model is set/],
  [["--max-tokens", "500.000"], /a number of tokens/],
  [["forward", "http://watch.example"], /unencrypted/],
  [["--host", "a\nExecStart=b"], /line break/],
])("install %j is refused before anything is written", async (args, message) => {
  const { service, calls, unit } = laptop("linux");
  expect(await service(["install", ...args])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect([calls(), existsSync(unit())]).toEqual([[], false]);
});

test("a manager that fails is quoted, and no unit is left", async () => {
  const { service, unit } = laptop("linux", { fails: "daemon-reload" });
  expect(await service(["install"])).toMatchObject({ code: 2, stderr: expect.stringContaining("failed: no bus") });
  expect(existsSync(unit())).toBe(false);
});
