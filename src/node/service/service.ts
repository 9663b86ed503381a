/** `driftwatch service`: has the system keep the server, or `forward`, running for this user. */

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import { InputError } from "../../trace/input-error.ts";
import { dataPath, makeFolder, readText, removeFile, writeAtomic } from "../store/files.ts";
import { packagePath } from "../store/package-path.ts";
import { launchd } from "./launchd.ts";
import type { Manager } from "./manager.ts";
import { systemd } from "./systemd.ts";

export const SERVICES = { serve: "driftwatch", forward: "driftwatch-forward" };
export type ServiceCommand = keyof typeof SERVICES;

/** A service does not get the shell's variables. These say where things are, and are taken along. */
const TAKEN = [
  /^(?:DRIFTWATCH_\w+|NODE_EXTRA_CA_CERTS|XDG_DATA_HOME|CLAUDE_CONFIG_DIR|(?:CODEX|GEMINI_CLI|COPILOT|QWEN)_HOME)$/,
  /^(?:QWEN_RUNTIME|CLINE|CLINE_DATA|PI_CODING_AGENT|PI_CODING_AGENT_SESSION)_DIR$/,
];
/** A model's address and key are taken only if the service is to ask one. */
const OF_A_MODEL = /^(?:(?:ANTHROPIC|OPENAI)_(?:API_KEY|BASE_URL)|ANTHROPIC_AUTH_TOKEN|CLAUDE_MODEL|LLM_\w+)$/;

function managerHere(): Manager {
  if (process.platform === "darwin") return launchd;
  if (process.platform === "linux") return systemd;
  throw new InputError(
    "`service` needs systemd or launchd. On Windows, start `driftwatch --no-open` from Task Scheduler.",
  );
}

/** `args` follow the command, and have been checked. Gives what to tell the user. */
export async function install(command: ServiceCommand, args: string[]): Promise<string> {
  const [manager, name] = [managerHere(), SERVICES[command]];
  const taken = args.includes("--judge") ? [...TAKEN, OF_A_MODEL] : TAKEN;
  const environment = Object.entries(process.env).flatMap(([variable, value]): [string, string][] =>
    value && taken.some((pattern) => pattern.test(variable)) ? [[variable, value]] : [],
  );
  // The present folder may be deleted one day, so it is used only if something is named from it.
  const values = [...args.map((arg) => arg.replace(/^--[\w-]+=/, "")), ...environment.map(([, value]) => value)];
  const folder = values.some((value) => !isAbsolute(value) && existsSync(value)) ? process.cwd() : homedir();
  if (/\p{Cc}/u.test([...values, folder].join(""))) {
    throw new InputError("A service's arguments, variables and folder may hold no line break or control character.");
  }
  const line = [process.execPath, packagePath("dist/node/cli.js"), command, ...args];
  const file = manager.fileOf(name);
  const before = readText(file);
  makeFolder(dataPath());
  writeAtomic(file, manager.textOf({ name, command: line, folder, environment }));
  try {
    await manager.start(name);
  } catch (error) {
    if (before === undefined) removeFile(file);
    else writeAtomic(file, before);
    throw error;
  }
  const variables = environment.map(([variable]) => variable).join(", ");
  return [
    `Started ${name}. It starts again at every login, and if it ends.`,
    `Its settings are in ${file}${variables && `, with ${variables}`}.`,
    `Its messages are in ${manager.logOf(name)}.`,
  ].join("\n");
}

export function uninstall(only: ServiceCommand | undefined): string {
  const manager = managerHere();
  const names = (only ? [SERVICES[only]] : Object.values(SERVICES)).filter((name) => existsSync(manager.fileOf(name)));
  for (const name of names) manager.stop(name, () => removeFile(manager.fileOf(name)));
  return names.length > 0
    ? `Stopped and removed ${names.join(" and ")}. Your data is kept.`
    : "No service is installed.";
}
