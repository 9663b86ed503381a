import { asList, asObject, asString } from "./json.ts";

export const LANES = ["other", "look", "change", "check"] as const;
/** The kind of work that a call does. */
export type Lane = (typeof LANES)[number];

/** What a call does, in terms that hold across agents and tool names. */
export interface CallFacts {
  lane: Lane;
  /** The shell command, for tools that run one. */
  command: string | undefined;
  /** The file that it reads or changes. */
  path: string | undefined;
  /** One short line for a person: the command, the file or the query. */
  label: string;
}

const LABEL_LENGTH = 160;
const CHANGE_TOOL = /edit|write|patch|replace|create|insert|delete/i;
const LOOK_TOOL = /read|view|open|grep|glob|search|find|list|fetch|get|^ls$/i;
const CHECK_COMMAND = /\b(test|pytest|jest|vitest|tsc|lint|build|make|mvn|gradlew?)\b/;
const CHANGE_COMMAND = /^(sed -i|cat .*>|tee|rm|mv|cp|apply_patch|edit|create)\b/;
const LOOK_COMMAND = /^(cat|ls|grep|rg|find|head|tail|sed|nl|wc|git (status|diff|log|show))\b/;

export function describeCall(name: string, input: unknown): CallFacts {
  const fields = asObject(input);
  const path = asString(fields.file_path ?? fields.path);
  const command = path
    ? undefined
    : (asString(fields.command ?? fields.cmd) ?? asString(asList(fields.command).at(-1)));
  const subject = command ?? path ?? asString(input) ?? asString(Object.values(fields)[0]) ?? "";
  const label = subject.slice(0, LABEL_LENGTH).replace(/\s+/g, " ").trim();
  return { lane: command === undefined ? toolLane(name) : commandLane(label), command, path, label };
}

function toolLane(name: string): Lane {
  if (CHANGE_TOOL.test(name)) return "change";
  return LOOK_TOOL.test(name) ? "look" : "other";
}

function commandLane(command: string): Lane {
  if (CHANGE_COMMAND.test(command)) return "change";
  if (LOOK_COMMAND.test(command)) return "look";
  return CHECK_COMMAND.test(command) ? "check" : "other";
}
