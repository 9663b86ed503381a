import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { claudeFolder } from "../../indexing/folders.ts";
import { makeFolder, readText, writeAtomic } from "../../store/files.ts";
import type { AgentSetup } from "../adapter.ts";
import { failingClosed, isReportingHook, isRulesHook, PATIENCE_SECONDS, quoted } from "../hook-commands.ts";
import { type HookGroup, requirePlainJson, withHooks } from "../hook-settings.ts";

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

/** Whether git ignores a file or could commit it; `outside` where there is no repository, or no git. */
function gitStatus(file: string): "ignored" | "exposed" | "outside" {
  const real = existsSync(file) ? realpathSync(file) : file;
  const { status } = spawnSync("git", ["check-ignore", "--quiet", "--", basename(real)], { cwd: dirname(real) });
  return status === 0 ? "ignored" : status === 1 ? "exposed" : "outside";
}

/** Claude Code has git ignore the personal settings only when it creates them itself. */
function keepOutOfGit(file: string): void {
  const list = join(dirname(file), ".gitignore");
  const text = readText(list) ?? "";
  if (gitStatus(file) === "ignored" || text.split(/\r?\n/).includes(PERSONAL_SETTINGS)) return;
  writeAtomic(list, `${text}${text && !text.endsWith("\n") ? "\n" : ""}${PERSONAL_SETTINGS}\n`);
}

export const setup: AgentSetup = {
  file: (project) =>
    project === undefined ? join(claudeFolder(), "settings.json") : resolve(project, ".claude", PERSONAL_SETTINGS),

  remove: (file, text, { rules }) =>
    withHooks(file, text, (hook) => isReportingHook(hook) || (rules && isRulesHook(hook)), []),

  add(file, text, { report, rules }) {
    requirePlainJson(file, text, "Claude Code");
    makeFolder(dirname(file));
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
      const hooks = [{ type: "command", command, args, onFailure: "block", bash: failingClosed(rules.command) }];
      groups.push(...RULES_EVENTS.map((event): [string, HookGroup] => [event, { matcher: rules.matcher, hooks }]));
    }
    const remarks = [
      "Git could commit that file, so the token was left out of it. Add this line to your shell's profile:",
      `  export ${TOKEN_VARIABLE}="$(cat ${quoted(report.tokenFile)})"`,
    ];
    return { text: withHooks(file, text, () => false, groups), remarks: exposed ? remarks : [] };
  },
};
