import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { HookMode } from "../../monitor/steering.ts";
import { InputError } from "../../trace/input-error.ts";
import { readRules } from "../input/rules-file.ts";
import { LOOPBACK, originOf } from "../server/address.ts";
import { lastingTokens } from "../server/token.ts";
import { dataPath, makeFolder, readText, writeAtomic } from "../store/files.ts";
import { packagePath } from "../store/package-path.ts";
import type { AgentAdapter, AgentSetup, WantedHooks } from "./adapter.ts";
import { agentNamed } from "./agents.ts";
import { requireSyntax } from "./hook-settings.ts";
import { HOOK_MODES, HOOK_PATH } from "./modes.ts";
import { restoreOriginal, writeKeepingOriginal } from "./originals.ts";

export interface InstallScope {
  agent?: string;
  user?: boolean;
  project?: string;
}

export interface InstallOptions extends InstallScope {
  mode: HookMode;
  port: number;
  rules?: string;
}

interface Installation {
  adapter: AgentAdapter;
  setup: AgentSetup;
  file: string;
  text: string;
  holdsOurs: boolean;
}

export function projectFolder(project: string): string {
  if (existsSync(project) && statSync(project).isDirectory()) return project;
  throw new InputError(`${project} is not a folder. Give --project the folder in which you start the agent.`);
}

/** An agent's settings file as it stands. */
export async function installationOf({ agent, user, project = "." }: InstallScope): Promise<Installation> {
  const adapter = agentNamed(agent);
  const setup = await adapter.setup();
  const file = setup.file(user ? undefined : projectFolder(project));
  const text = readText(file) ?? "";
  const holdsOurs = text.trim() !== "" && setup.remove(file, text, { rules: true }) !== text;
  return { adapter, setup, file, text, holdsOurs };
}

const node = (script: string): string[] => [process.execPath, packagePath(`dist/${script}`)];

/** A bad rules file is refused here, with its line. */
async function rulesHook(adapter: AgentAdapter, file: string): Promise<WantedHooks["rules"]> {
  const rules = await readRules(file);
  const matcher = adapter.toolMatcher?.(rules) ?? "*";
  const command = [...node("relay/rules.cjs"), "--tools", matcher, "--agent", adapter.name, resolve(file)];
  return { matcher, command };
}

async function reportHook({ name }: AgentAdapter, { mode, port }: InstallOptions): Promise<WantedHooks["report"]> {
  const { hook: token } = await lastingTokens();
  // Some agents hide the environment from hooks, and arguments are seen by every user of the machine.
  const tokenFile = dataPath("hook-token");
  writeAtomic(tokenFile, `${token}\n`);
  const url = `${originOf(LOOPBACK, port)}${HOOK_PATH}/${mode}${name === agentNamed().name ? "" : `/${name}`}`;
  return { url, token, tokenFile, command: [...node("relay/relay.cjs"), url, tokenFile] };
}

/** Installs the hooks, in place of any earlier ones of ours, and says what was done. */
export async function install(options: InstallOptions): Promise<string> {
  if (options.port === 0)
    throw new InputError("Hooks need a fixed --port: the one in the address that Driftwatch prints.");
  const { adapter, setup, file, text: before, holdsOurs } = await installationOf(options);
  if (setup.syntax) requireSyntax(file, before, adapter.label, setup.syntax);
  const rules = options.rules === undefined ? undefined : await rulesHook(adapter, options.rules);
  // A change of mode leaves the rules in force.
  const others = holdsOurs ? setup.remove(file, before, { rules: rules !== undefined }) : before;
  makeFolder(dirname(file));
  const { text, remarks } = setup.add(file, others, { report: await reportHook(adapter, options), rules });
  const obstacles = setup.obstacles(file, text, resolve(options.project ?? "."));
  writeKeepingOriginal(file, text, !holdsOurs);
  return [
    `Installed the hooks in ${file}.`,
    `In ${options.mode} mode Driftwatch ${HOOK_MODES[options.mode]}.`,
    `They reach ${adapter.label} sessions started from now on, while Driftwatch runs on port ${options.port}.`,
    ...(rules ? [`The rules in ${options.rules} hold whether it runs or not.`] : []),
    ...remarks,
    ...obstacles.map(({ text }) => text),
  ].join("\n");
}

export async function uninstall(scope: InstallScope): Promise<string> {
  const { setup, file, text, holdsOurs } = await installationOf(scope);
  if (!holdsOurs)
    return `${file} has no Driftwatch hooks.${scope.user ? "" : " For those of every project, add --user."}`;
  restoreOriginal(file, setup.remove(file, text, { rules: true }));
  return `Removed the hooks from ${file}.`;
}
