import { dirname, join, resolve } from "node:path";
import { asList, asObject } from "../../../trace/json.ts";
import { geminiFolder } from "../../input/agent-homes.ts";
import { isInside, realPath } from "../../store/files.ts";
import type { AgentSetup, Obstacle } from "../adapter.ts";
import { type CommandHooks, withCommandHooks } from "../command-setup.ts";
import { warnOfCommit } from "../git.ts";
import { usualLine } from "../hook-commands.ts";
import { NESTED_HOOKS, settingsIn } from "../hook-settings.ts";

const NAMES = { open: "driftwatch", closed: "driftwatch-rules" };

const HOOKS: CommandHooks = {
  callEvents: ["BeforeTool", "AfterTool"],
  otherEvents: ["BeforeAgent", "Notification", "AfterAgent", "SessionEnd"],
  entry: (command, failing, seconds) => ({
    type: "command",
    name: NAMES[failing],
    command: usualLine(command, failing),
    timeout: seconds * 1000,
  }),
};

const settingsOf = (project?: string): string =>
  join(project === undefined ? geminiFolder() : resolve(project, ".gemini"), "settings.json");

/** Of the rules that cover a folder, the one with the longest path decides. */
function isTrusted(folder: string): boolean {
  const { GEMINI_CLI_TRUST_WORKSPACE: stated, GEMINI_CLI_TRUSTED_FOLDERS_PATH: list } = process.env;
  if (stated === "true" || stated === "false") return stated === "true";
  if (asObject(asObject(settingsIn(settingsOf()).security).folderTrust).enabled === false) return true;
  const [nearest] = Object.entries(settingsIn(list || join(geminiFolder(), "trustedFolders.json")))
    .filter(([path, level]) => isInside(realPath(folder), realPath(level === "TRUST_PARENT" ? dirname(path) : path)))
    .sort(([a], [b]) => b.length - a.length);
  return nearest !== undefined && nearest[1] !== "DO_NOT_TRUST";
}

export const setup: AgentSetup = {
  ...NESTED_HOOKS,
  syntax: "json with comments",
  home: geminiFolder,
  file: settingsOf,
  add: (file, text, hooks) => ({ text: withCommandHooks(file, text, hooks, HOOKS), remarks: warnOfCommit(file) }),

  obstacles(_file, _text, folder) {
    const found: Obstacle[] = [];
    const [user, project] = [settingsOf(), settingsOf(folder)].map((file) => asObject(settingsIn(file).hooksConfig));
    const disabled = [...asList(user!.disabled), ...asList(project!.disabled)];
    if ((project!.enabled ?? user!.enabled) === false || Object.values(NAMES).some((name) => disabled.includes(name))) {
      found.push({ kind: "disabled", text: "`hooksConfig` in Gemini CLI's settings turns these hooks off. Edit it." });
    }
    if (!isTrusted(folder)) {
      const text = `Gemini CLI runs no hooks, rules included, in a folder that you have not trusted. Start \`gemini\` in ${folder} and trust it.`;
      found.push({ kind: "untrusted", text });
    }
    return found;
  },
};
