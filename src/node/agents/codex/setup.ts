import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import { parse, TomlError } from "smol-toml";
import { InputError } from "../../../trace/input-error.ts";
import { asObject, type Json, tryParse } from "../../../trace/json.ts";
import { codexFolder } from "../../input/agent-homes.ts";
import { readText, realPath } from "../../store/files.ts";
import type { AgentSetup } from "../adapter.ts";
import { type CommandHooks, withCommandHooks } from "../command-setup.ts";
import { warnOfCommit } from "../git.ts";
import { usualLine } from "../hook-commands.ts";
import { NESTED_HOOKS, type PlacedHook, placedHooks, placesOfOurs } from "../hook-settings.ts";

const HOOKS: CommandHooks = {
  callEvents: ["PreToolUse", "PostToolUse"],
  otherEvents: ["UserPromptSubmit", "PermissionRequest", "SubagentStop", "Stop", "SessionEnd"],
  entry: (command, failing, timeout) => ({ type: "command", command: usualLine(command, failing), timeout }),
};

function readConfig(file: string): Json {
  try {
    return parse(readText(file) ?? "");
  } catch (error) {
    if (error instanceof TomlError) throw new InputError(`${file}: line ${error.line} is not valid TOML. Repair it.`);
    throw error;
  }
}

/** What a file copied from another agent may hold, and Codex cannot read. */
function foreignTo(file: string, text: string): string | undefined {
  const field = Object.keys(asObject(tryParse(text))).find((key) => key !== "hooks" && key !== "description");
  if (field !== undefined) return `the field "${field}"`;
  return placedHooks(file, text).some(({ hook }) => hook.type === "http") ? 'a hook of the type "http"' : undefined;
}

/** Codex keeps, under a hook's place, the hash of the hook that a person approved there. */
function isApproved(file: string, approvals: Json, { event, place, hook: { command, timeout } }: PlacedHook): boolean {
  const event_name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  const identity = JSON.stringify({ event_name, hooks: [{ async: false, command, timeout, type: "command" }] });
  const hash = `sha256:${createHash("sha256").update(identity).digest("hex")}`;
  return [file, realPath(file)]
    .map((path) => asObject(approvals[[path, event_name, ...place].join(":")]))
    .some(({ trusted_hash, enabled }) => trusted_hash === hash && enabled !== false);
}

export const setup: AgentSetup = {
  ...NESTED_HOOKS,
  syntax: "json",
  home: codexFolder,
  file: (project) => join(project === undefined ? codexFolder() : resolve(project, ".codex"), "hooks.json"),
  add: (file, text, hooks) => ({ text: withCommandHooks(file, text, hooks, HOOKS), remarks: warnOfCommit(file) }),

  obstacles(file, text) {
    const foreign = foreignTo(file, text);
    if (foreign) throw new InputError(`${file} has ${foreign}, so Codex ignores the whole file. Take it out.`);
    const settings = join(codexFolder(), "config.toml");
    const config = readConfig(settings);
    const { hooks, codex_hooks } = asObject(config.features);
    if ((hooks ?? codex_hooks) === false) {
      return [{ kind: "disabled", text: `Hooks are turned off under [features] in ${settings}. Turn them on.` }];
    }
    const approvals = asObject(asObject(config.hooks).state);
    if (placesOfOurs(file, text).every((hook) => isApproved(file, approvals, hook))) return [];
    const remedy = "Start `codex` in the project, trust the folder if it asks, and approve them under /hooks.";
    return [{ kind: "untrusted", text: `Codex skips these hooks, rules included, until you approve them. ${remedy}` }];
  },
};
