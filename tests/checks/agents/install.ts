// Installs the pinned agents from their makers' npm packages into a cache folder outside the project.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { PROGRAMS } from "./programs.ts";

export const CACHE = resolve(process.env.DRIFTWATCH_AGENTS_CACHE || join(homedir(), ".cache/driftwatch-agents"));

export const programOf = (agent) => join(CACHE, "node_modules/.bin", agent);

function isInstalled({ package: name, version }) {
  const manifest = join(CACHE, "node_modules", name, "package.json");
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).version === version;
}

export function installPrograms(agents) {
  const missing = agents.map((agent) => PROGRAMS[agent]).filter((program) => !isInstalled(program));
  if (missing.length === 0) return;
  const packages = missing.map(({ package: name, version }) => `${name}@${version}`);
  console.log(`Installing ${packages.join(", ")} in ${CACHE}`);
  mkdirSync(CACHE, { recursive: true });
  const flags = ["--prefix", CACHE, "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...flags, ...packages], { stdio: "inherit" });
  // Two packages link their program into place after installing, and one of them runs it: not in the real HOME.
  for (const { package: name, link } of missing.filter(({ link }) => link)) {
    const env = { HOME: join(CACHE, "home"), PATH: process.env.PATH };
    execFileSync(process.execPath, [link], { cwd: join(CACHE, "node_modules", name), env, stdio: "inherit" });
  }
}
