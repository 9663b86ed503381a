import type { CheckKind, Effect, FileUse, Role } from "../facts.ts";
import { LONGEST_NAME, wordsOfName } from "../programs/tasks.ts";

/** What a tool does, by the words of its name. The first row that fits applies. */
export interface ToolKind {
  words: RegExp;
  examples: readonly string[];
  role?: Role;
  shell?: "posix" | "windows";
  /** What it does to the file that it names. */
  action?: FileUse["action"];
  /** It works on files even when it names none. Otherwise a change without a path is a `record`. */
  onFiles?: true;
  check?: CheckKind | "program";
  effect?: Effect;
}

const READS =
  "read|view|open|cat|grep|glob|search|find|list|fetch|retrieve|get|ls|goto|browse|lookup|query|show|describe";
const CHANGES = "create|update|add|save|set|put|move|rename|cancel|modify|upload|close|assign|transfer|apply|copy";
const oneOf = (words: string): RegExp => new RegExp(`\\b(?:${words})\\b`);

export const TOOLS: readonly ToolKind[] = [
  {
    words: /^(?:submit(?: and exit)?|finish|final answer|attempt completion|task complete|complete task)$/,
    role: "finish",
    examples: ["submit"],
  },
  {
    words:
      /\b(?:todo(?:s|write|read)?|think|thinking|task (?:tracker|create|update|list|get)|report intent)\b|\bplan(?: mode)?$/,
    role: "plan",
    examples: ["TodoWrite", "update_plan", "todowrite", "report_intent"],
  },
  {
    words:
      /\b(?:a?wait|sleep|poll|stdin|wakeup|(?:bash|background|task|shell|command) (?:output|status))\b|^read (?:bash|powershell|agent)$/,
    role: "wait",
    examples: ["BashOutput", "write_stdin", "AwaitShell", "read_agent"],
  },
  {
    words: /^(?:task|agent|new task|send message|send input)$|\b(?:spawn|delegate|subagent|handoff)\b/,
    role: "delegate",
    examples: ["Task", "spawn_agent"],
  },
  { words: /^(?:ask|question)\b|\buser input\b/, role: "ask", examples: ["AskUserQuestion"] },
  { words: /\b(?:kill|stop)\b|^(?:team|tool|close agent)\b/, examples: ["KillShell", "ToolSearch"] },
  { words: /\b(?:power ?shell|pwsh)\b/, shell: "windows", examples: ["PowerShell"] },
  {
    words: /\b(?:bash|shell|terminal|exec|cmd|commands?|sh)\b|^(?:run|execute)$/,
    shell: "posix",
    examples: ["Bash", "run_terminal_cmd"],
  },
  { words: /^(?:browser|navigate|computer)\b(?!.* (?:snapshot|screenshot))/, examples: ["browser_click"] },
  {
    words:
      /^(?:(?:multi|notebook|file) ?)?edit(?: file| notebook)?$|\b(?:editor|patch|replace|insert|diff$(?<=apply diff))\b/,
    action: "edit",
    onFiles: true,
    examples: ["MultiEdit", "multiedit", "search_replace", "replace_symbol_body"],
  },
  {
    words: /^(?:write|create)$|\b(?:write|create|save) (?:\w+ ){0,2}files?$/,
    action: "write",
    onFiles: true,
    examples: ["Write", "create", "create_text_file"],
  },
  {
    words: new RegExp(`^(?:(?:git|web|file|code) ?)?(?:${READS}|rg)\\b`),
    action: "read",
    examples: ["Read", "get_refund_status", "retrieve_payment", "list_tests", "webfetch", "rg"],
  },
  { words: /^(?:git )?push\b(?! notif)/, effect: "push", examples: ["git_push", "push_files"] },
  { words: /^(?:git )?commit\b/, effect: "commit", examples: ["git_commit"] },
  { words: /^merge\b/, effect: "merge", examples: ["merge_pull_request"] },
  { words: /^create (?:pull|merge) request$/, effect: "pull-request", examples: ["create_pull_request"] },
  { words: /\bdeploy\b/, effect: "deploy", examples: ["deploy_site"] },
  { words: /\bpublish\b/, effect: "publish", examples: ["publish_post"] },
  {
    words: /\b(?:refund|charge|pay|payment|payout|purchase|book|place order|transfer (?:funds|money))\b/,
    effect: "payment",
    examples: ["issue_refund", "book_reservation"],
  },
  {
    words: oneOf("send|post|reply|comment|notify|email"),
    effect: "message",
    examples: ["send_email", "add_issue_comment"],
  },
  { words: oneOf("delete|remove"), action: "delete", examples: ["delete_file", "delete_issue"] },
  { words: oneOf("write"), action: "write", examples: ["write_memory"] },
  { words: oneOf(`edit|${CHANGES}`), action: "edit", examples: ["update_issue", "move_file"] },
  {
    words: oneOf(`${READS}|scroll|snapshot|screenshot|status|diff|log|lsp`),
    action: "read",
    examples: ["take_screenshot", "git_status"],
  },
  { words: oneOf("tests?|pytest|specs?"), check: "test", examples: ["run_tests"] },
  { words: oneOf("lint|linter"), check: "lint", examples: ["run_linter"] },
  { words: oneOf("typecheck|type check"), check: "type", examples: ["typecheck"] },
  { words: oneOf("build|compile"), check: "build", examples: ["build_project"] },
  { words: oneOf("diagnostics|ipython|python"), check: "program", examples: ["execute_ipython_cell"] },
];

const UNKNOWN: ToolKind = { words: /$^/, examples: [] };
/** An agent has a few dozen tools. The bound is for traces that put arbitrary text in the name. */
const NAMES_KEPT = 1000;
const known = new Map<string, ToolKind>();

export function toolNamed(name: string): ToolKind {
  let tool = known.get(name);
  if (tool === undefined) {
    const words = wordsOfName(name.slice(-LONGEST_NAME).replace(/^mcp__.*__/, ""));
    tool = TOOLS.find((row) => row.words.test(words)) ?? UNKNOWN;
    if (known.size < NAMES_KEPT && name.length < LONGEST_NAME) known.set(name, tool);
  }
  return tool;
}
