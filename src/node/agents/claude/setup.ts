import { basename, dirname, join, resolve } from "node:path";
import { claudeFolder } from "../../input/agent-homes.ts";
import { readText, writeAtomic } from "../../store/files.ts";
import type { AgentSetup } from "../adapter.ts";
import { gitStatus } from "../git.ts";
import { PATIENCE_SECONDS, posixLine, quoted } from "../hook-commands.ts";
import { type HookGroup, NESTED_HOOKS, turnedOffIn, withHooks } from "../hook-settings.ts";

/** SessionStart is absent because it cannot be an HTTP hook. */
const EVENTS = [
  "UserPromptSubmit",
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
  "SubagentStop",
  "Stop",
  "StopFailure",
  "SessionEnd",
];
const RULES_EVENTS = ["PreToolUse", "PreSkillShellCommand", "PostToolUse", "PostToolUseFailure"];
const TOKEN_VARIABLE = "DRIFTWATCH_HOOK_TOKEN";
const PERSONAL_SETTINGS = "settings.local.json";

/** Claude Code has git ignore the personal settings only when it creates them itself. */
function keepOutOfGit(file: string): void {
  const list = join(dirname(file), ".gitignore");
  const text = readText(list) ?? "";
  if (gitStatus(file) === "ignored" || text.split(/\r?\n/).includes(PERSONAL_SETTINGS)) return;
  writeAtomic(list, `${text}${text && !text.endsWith("\n") ? "\n" : ""}${PERSONAL_SETTINGS}\n`);
}

export const setup: AgentSetup = {
  ...NESTED_HOOKS,
  syntax: "json",
  home: claudeFolder,
  file: (project) =>
    project === undefined ? join(claudeFolder(), "settings.json") : resolve(project, ".claude", PERSONAL_SETTINGS),

  add(file, text, { report, rules }) {
    if (basename(file) === PERSONAL_SETTINGS) keepOutOfGit(file);
    const exposed = gitStatus(file) === "exposed";
    const hook = {
      type: "http",
      url: report.url,
      timeout: PATIENCE_SECONDS,
      headers: { Authorization: `Bearer ${exposed ? `$${TOKEN_VARIABLE}` : report.token}` },
      ...(exposed && { allowedEnvVars: [TOKEN_VARIABLE] }),
    };
    const groups = EVENTS.map((event): [string, HookGroup] => [event, { hooks: [hook] }]);
    if (rules) {
      const [command, ...args] = rules.command;
      // `args` needs no shell, so it holds under PowerShell. Copilot CLI loads this file too, and runs `bash` instead.
      const hooks = [{ type: "command", command, args, onFailure: "block", bash: posixLine(rules.command, "closed") }];
      groups.push(...RULES_EVENTS.map((event): [string, HookGroup] => [event, { matcher: rules.matcher, hooks }]));
    }
    const remarks = [
      "Git could commit that file, so the token was left out of it. Add this line to your shell's profile:",
      `  export ${TOKEN_VARIABLE}="$(cat ${quoted(report.tokenFile)})"`,
    ];
    return { text: withHooks(file, text, groups), remarks: exposed ? remarks : [] };
  },

  obstacles: (_file, _text, folder) =>
    turnedOffIn([
      join(folder, ".claude", PERSONAL_SETTINGS),
      join(folder, ".claude/settings.json"),
      join(claudeFolder(), "settings.json"),
    ]),
};
