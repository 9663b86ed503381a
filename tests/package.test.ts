import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { build } from "vite";
import { expect, test } from "vitest";
import manifest from "../package.json";
import { driftwatch, scratch } from "./support/cli.ts";

const ENTRIES = Object.keys(manifest.exports).map((path) => `driftwatch${path.slice(1)}`);

/** A project that holds what the package ships, and none of its development dependencies. */
function project(dependencies = Object.keys(manifest.dependencies)) {
  const folder = scratch();
  for (const name of ["package.json", "dist/node", "dist/types"])
    cpSync(name, join(folder, "node_modules/driftwatch", name), { recursive: true });
  for (const name of dependencies) {
    mkdirSync(dirname(join(folder, "node_modules", name)), { recursive: true });
    symlinkSync(resolve("node_modules", name), join(folder, "node_modules", name));
  }
  return folder;
}

function run(cwd, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, env: {}, encoding: "utf8" });
  return { status, output: stdout + stderr };
}

test("every entry imports", () => {
  const code = ENTRIES.map((entry) => `import "${entry}";`).join("");
  expect(run(project(), "--input-type=module", "-e", code)).toEqual({ status: 0, output: "" });
});

test("the main entry loads no other package", () => {
  expect(run(project([]), "--input-type=module", "-e", 'import "driftwatch"')).toEqual({ status: 0, output: "" });
});

test("the task driver, which starts at every step, loads no analysis", () => {
  const folder = project();
  const dist = join(folder, "node_modules/driftwatch/dist/node");
  const analysis = readdirSync(join(dist, "assets")).filter((name) => /^(?:analysis|facts|monitor)-/.test(name));
  expect(analysis.length).toBeGreaterThan(0);
  for (const name of analysis) rmSync(join(dist, "assets", name));
  const { status } = spawnSync(process.execPath, [join(dist, "cli.js"), "task", "setup"], { env: { HOME: scratch() } });
  expect(status).toBe(0);
});

test("every entry has types that a strict project accepts", () => {
  const folder = project([...Object.keys(manifest.dependencies), "@types/node"]);
  const imports = ENTRIES.map((entry, n) => `export * as entry${n} from "${entry}";`);
  const misuse = 'import { Monitor } from "driftwatch";\n// @ts-expect-error\nnew Monitor().observe({ name: 1 });';
  writeFileSync(join(folder, "use.mts"), [...imports, misuse].join("\n"));
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--types", "node", "use.mts"];
  expect(run(folder, resolve("node_modules/typescript/bin/tsc"), ...options)).toEqual({ status: 0, output: "" });
});

test("a browser bundle of the Monitor leaves out the readers and the reviewers", async () => {
  const root = project();
  writeFileSync(join(root, "main.js"), 'import { Monitor } from "driftwatch"; console.log(new Monitor());');
  const { output } = await build({
    root,
    configFile: false,
    logLevel: "silent",
    build: { write: false, rolldownOptions: { input: join(root, "main.js") } },
  });
  expect(output[0].code).toContain("escalate");
  expect(output[0].code).not.toMatch(/node:|claude-code|false-claim/);
});

test("--version is the package's, and --help leads to the manual that ships", async () => {
  expect((await driftwatch(["--version"])).stdout).toBe(`${manifest.version}\n`);
  const manual = /manual is in (.*)/.exec((await driftwatch(["--help"])).stdout)[1];
  expect(readFileSync(join(manual, "reference/library.md"), "utf8")).toContain("driftwatch/gates");
  expect(manifest.files).toContain("docs");
});
