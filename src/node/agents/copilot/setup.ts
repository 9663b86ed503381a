import { join, resolve } from "node:path";
import { asList, asText } from "../../../trace/json.ts";
import { copilotFolder } from "../../input/agent-homes.ts";
import { isInside, realPath } from "../../store/files.ts";
import type { AgentSetup, Obstacle } from "../adapter.ts";
import { type CommandHooks, withCommandHooks } from "../command-setup.ts";
import { excludeFromGit } from "../git.ts";
import { posixLine, powerShellLine } from "../hook-commands.ts";
import { NESTED_HOOKS, settingsIn, turnedOffIn } from "../hook-settings.ts";

const HOOKS: CommandHooks = {
  callEvents: ["preToolUse", "postToolUse", "postToolUseFailure"],
  otherEvents: ["userPromptSubmitted", "permissionRequest", "notification", "agentStop", "sessionEnd"],
  entry: (command, failing, timeoutSec) => ({
    type: "command",
    bash: posixLine(command, failing),
    powershell: powerShellLine(command, failing),
    timeoutSec,
  }),
};

const fileOf = (project?: string): string =>
  join(project === undefined ? copilotFolder() : resolve(project, ".github"), "hooks/driftwatch.json");

function isTrusted(folder: string): boolean {
  const { trustedFolders } = settingsIn(join(copilotFolder(), "config.json"));
  return asList(trustedFolders).some((path) => isInside(realPath(folder), realPath(asText(path))));
}

export const setup: AgentSetup = {
  ...NESTED_HOOKS,
  syntax: "json",
  home: copilotFolder,
  file: fileOf,

  add(file, text, hooks) {
    excludeFromGit(file);
    return { text: withCommandHooks(file, text || '{\n  "version": 1\n}\n', hooks, HOOKS), remarks: [] };
  },

  obstacles(file, _text, folder) {
    const ofProject = ["settings.local.json", "settings.json"].map((name) => join(folder, ".github/copilot", name));
    const found: Obstacle[] = turnedOffIn([...ofProject, join(copilotFolder(), "settings.json")]);
    if (file !== fileOf() && !isTrusted(folder)) {
      const text = `Copilot CLI skips a project's hooks, rules included, until you trust its folder. Start \`copilot\` in ${folder} and have it remember the folder.`;
      found.push({ kind: "untrusted", text });
    }
    return found;
  },
};
