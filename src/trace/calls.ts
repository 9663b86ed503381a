import { describeCommand, patchedFile } from "./commands.ts";
import { asObject, asString, isObject, type Json, tryParse } from "./json.ts";

export const LANES = ["other", "look", "change", "check"] as const;
/** The kind of work that a call does. `check` runs tests, a build, a linter or the agent's own program. */
export type Lane = (typeof LANES)[number];

/** What a call does, in terms that hold across agents and tool names. */
export interface CallFacts {
  lane: Lane;
  /** The shell command, for tools that run one. */
  command: string | undefined;
  /** The file that it reads or changes; the first, if there are several. */
  path: string | undefined;
  /** One short line for a person: the command, the file or the query. */
  label: string;
}

const LABEL_LENGTH = 160;

/** `plan` keeps notes and `wait` polls a process: neither is work on the task. */
export type ToolKind = Lane | "shell" | "plan" | "wait";

/** By the words of a tool's name; the first match wins. */
const TOOL_KINDS: [ToolKind, RegExp][] = [
  ["plan", /\b(todos?|plan|think|thinking|task (tracker|create|update|list|get))\b/],
  ["wait", /\b(wait|sleep|poll|stdin|(bash|background|task|shell|command) (output|status))\b/],
  ["other", /\b(kill|stop)\b/],
  ["shell", /\b(bash|shell|powershell|terminal|exec|cmd|command|sh)\b|^(run|execute)$/],
  ["change", /\b(edit|editor|write|patch|replace|create|insert|delete|remove|update|move|rename|book|cancel|send)\b/],
  ["look", /\b(read|view|open|grep|glob|search|find|list|fetch|get|ls|goto|scroll|browse|lookup|query|snapshot)\b/],
  ["check", /\b(tests?|lint|build|diagnostics|ipython|python)\b/],
];

/** An agent has a few dozen tools. The bound is for traces that put arbitrary text in the name. */
const NAMES_KEPT = 1000;
const kinds = new Map<string, ToolKind>();

export function toolKind(name: string): ToolKind {
  let kind = kinds.get(name);
  if (kind === undefined) {
    const words = name
      .slice(-LABEL_LENGTH)
      .replace(/^mcp__.*__/, "")
      .replace(/([a-z])([A-Z])|[\W_]+/g, "$1 $2")
      .toLowerCase();
    kind = TOOL_KINDS.find(([, pattern]) => pattern.test(words))?.[0] ?? "other";
    if (kinds.size < NAMES_KEPT && name.length < LABEL_LENGTH) kinds.set(name, kind);
  }
  return kind;
}

/** The text editor tool of Anthropic's API and of OpenHands puts one of these in `command`. */
const EDITOR_VERB = /^(?:view|create|str_replace|insert|undo_edit)$/;

export function describeCall(name: string, input: unknown): CallFacts {
  const kind = toolKind(name);
  const fields = fieldsOf(name, input);
  const path = asString(
    fields.file_path ?? fields.path ?? fields.absolute_path ?? fields.filePath ?? fields.notebook_path ?? fields.file,
  );
  const verb = path !== undefined && typeof fields.command === "string" && EDITOR_VERB.test(fields.command);
  if (verb) return facts(fields.command === "view" ? "look" : "change", undefined, path, path);

  const text = asString(input) ?? asString(fields.input ?? fields.patch);
  const command = commandOf(fields) ?? (kind === "shell" && text !== undefined ? commandsIn(text) : undefined);
  if (command !== undefined) {
    const { lane, file, start } = describeCommand(command);
    return facts(lane, command, file, command.slice(start));
  }

  const file = path ?? (kind === "change" && text !== undefined ? patchedFile(text) : undefined);
  const query = asString(fields.pattern ?? fields.query ?? fields.url);
  const lane = kind === "shell" || kind === "plan" || kind === "wait" ? "other" : kind;
  return facts(lane, undefined, file, query ?? file ?? asString(fields.description) ?? text ?? gist(fields));
}

const UNTIDY = /[^\S ]| {2}/;

function facts(lane: Lane, command: string | undefined, path: string | undefined, subject: string): CallFacts {
  const clipped = subject.slice(0, LABEL_LENGTH);
  return { lane, command, path, label: (UNTIDY.test(clipped) ? clipped.replace(/\s+/g, " ") : clipped).trim() };
}

/** Terminal harnesses record a tool other than the shell as the keystrokes `[name] {arguments}`. */
function fieldsOf(name: string, input: unknown): Json {
  const fields = asObject(input);
  const keys = fields.keystrokes;
  if (typeof keys !== "string" || !keys.startsWith(`[${name}] `)) return fields;
  const typed = keys.slice(name.length + 3);
  const parsed = tryParse(typed);
  return isObject(parsed) ? parsed : { input: typed, path: /^\{"file_path":"([^"]+)/.exec(typed)?.[1] };
}

function commandOf(fields: Json): string | undefined {
  const command = fields.command ?? fields.cmd ?? fields.keystrokes ?? asObject(fields.action).command;
  if (!Array.isArray(command)) return asString(command);
  const words = command.filter((word) => typeof word === "string");
  return words.length === 3 && /^(?:-l?c|-Command|\/c)$/.test(words[1]!) ? words[2] : words.join(" ");
}

const INNER_COMMAND = /\bcmd"?:\s*("(?:[^"\\\n]|\\.)*")/g;
const CODE_SCANNED = 20_000;

/** A shell tool's free text is its command, except in Codex's code mode, where it is a script that runs commands. */
function commandsIn(text: string): string | undefined {
  const code = text.slice(0, CODE_SCANNED);
  if (!/\btools\.\w+\(/.test(code)) return text;
  const commands = Array.from(code.matchAll(INNER_COMMAND), (match) => asString(tryParse(match[1]!)) ?? "");
  if (commands.length > 0) return commands.join("\n");
  return code.includes("tools.apply_patch(") ? `apply_patch ${text.replaceAll("\\n", "\n")}` : undefined;
}

/** The first plain value of an input, looking into a list such as a to-do list. */
function gist(fields: Json): string {
  for (const key in fields) {
    const value = fields[key];
    const first = Array.isArray(value) ? value[0] : value;
    const plain = isObject(first) ? Object.values(first).find((inner) => typeof inner === "string") : first;
    if ((typeof plain === "string" && plain !== "") || typeof plain === "number") return String(plain);
  }
  return "";
}
