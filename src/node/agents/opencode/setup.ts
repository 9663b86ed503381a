import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { InputError } from "../../../trace/input-error.ts";
import { asList, asObject, asText, tryParse } from "../../../trace/json.ts";
import type { AgentSetup } from "../adapter.ts";
import { excludeFromGit } from "../git.ts";
import { UNCHECKED } from "../hook-commands.ts";
import PLUGIN from "./plugin.js?raw";

interface Commands {
  report?: string[] | undefined;
  rules?: string[] | undefined;
}

const HEADING = "// Written by `driftwatch hooks install --agent opencode`, which replaces it whole.";

const home = (): string => resolve(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");

/** The commands in a plugin of ours, even one that a formatter has been over. Any other file has none. */
function commandsIn(text: string): Commands {
  const listed = asObject(tryParse(/^\/\/ Commands: (.*)/m.exec(text)?.[1] ?? ""));
  const [report, rules] = [listed.report, listed.rules].map((words) => (words ? asList(words).map(asText) : undefined));
  return { report, rules };
}

function pluginFor(commands: Commands): string {
  if (!commands.report && !commands.rules) return "";
  const hooks = JSON.stringify({ ...commands, unchecked: UNCHECKED });
  // To JavaScript these two end a comment's line, and JSON leaves them as they are.
  const listed = JSON.stringify(commands).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
  return `${HEADING}\n// Commands: ${listed}\nconst HOOKS = ${hooks};\n\n${PLUGIN}`;
}

export const setup: AgentSetup = {
  home,
  file: (project) => join(project === undefined ? home() : resolve(project, ".opencode"), "plugins/driftwatch.js"),
  installed: (_file, text) => Object.values(commandsIn(text)).filter((words) => words !== undefined),

  remove(_file, text, which) {
    const { report, rules } = commandsIn(text);
    return report || rules ? pluginFor({ rules: which.rules ? undefined : rules }) : text;
  },

  add(file, text, { report, rules }) {
    const kept = commandsIn(text).rules;
    if (text.trim() && !kept) throw new InputError(`${file} was not written by Driftwatch. Rename it and try again.`);
    excludeFromGit(file);
    return { text: pluginFor({ report: report.command, rules: rules?.command ?? kept }), remarks: [] };
  },

  obstacles: () =>
    /^(?:1|true)$/i.test(process.env.OPENCODE_PURE ?? "")
      ? [{ kind: "disabled", text: "OPENCODE_PURE keeps OpenCode from loading plugins. Unset it." }]
      : [],
};
