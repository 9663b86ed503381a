import { toolNamed } from "../../../facts/tools/names.ts";
import { type CallMatch, namedActions, type Rules } from "../../../rules/rules.ts";

const SHELLS = ["Bash", "PowerShell"];
const FILE_TOOLS = ["Read", "Edit", "MultiEdit", "Write", "NotebookEdit", "Grep", "Glob"];
const WAITS = ["BashOutput", "TaskOutput"];
const BUILT_IN = [...SHELLS, ...FILE_TOOLS, "WebFetch", "WebSearch", "Agent", "Task"];
const FROM_SERVERS = "mcp__.*";

/** The tools, as patterns, whose calls could match; undefined for all. */
function toolsOf({ tool, command, path, lane, check, effect, risk }: CallMatch): string[] | undefined {
  // Rules name tools in any case, and Claude Code's matcher does not.
  const spelt = (name: string): string => BUILT_IN.find((own) => own.toLowerCase() === name.toLowerCase()) ?? name;
  if (tool) return tool.map((name) => spelt(name).replace(/[^\w-]/g, "\\$&"));
  if (command !== undefined) return SHELLS;
  if (lane === "change")
    return [...SHELLS, ...FILE_TOOLS.filter((name) => toolNamed(name).action !== "read"), FROM_SERVERS];
  if (check) return [...SHELLS, ...WAITS, FROM_SERVERS];
  if (effect) return [...SHELLS, FROM_SERVERS];
  return path === undefined && !risk ? undefined : [...SHELLS, ...FILE_TOOLS, FROM_SERVERS];
}

/** Claude Code's `matcher` for the tools that rules concern, so that no other call waits for the hook. */
export function toolMatcher(rules: Rules): string {
  const lists = [...namedActions(rules).values()].flat().map(toolsOf);
  if (rules.ignore !== "*" || lists.length === 0 || lists.includes(undefined)) return "*";
  const tools = [...new Set(lists.flat())].sort().join("|");
  // Plain names joined by | are exact; anything else is an unanchored regular expression.
  return /^[\w|]+$/.test(tools) ? tools : `^(${tools})$`;
}
