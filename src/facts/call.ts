import { asList, asString, type Json } from "../trace/json.ts";
import { Recent } from "../trace/recent.ts";
import { addFile, NONE, newCommand } from "./command.ts";
import type { CallFacts, Command, FileUse, Lane, Role } from "./facts.ts";
import { PATCH_START, patchFiles } from "./patch.ts";
import { fileUse, type Location, locationIn, movedTo } from "./paths.ts";
import { DROPS_DATA, RISKS } from "./risks.ts";
import { scopeOf } from "./scope.ts";
import { soleFlow } from "./shell/flow.ts";
import { commandsOf } from "./shell/script.ts";
import { looksLikePowerShell } from "./shell/windows.ts";
import {
  commandOf,
  fieldsOf,
  gist,
  lineOf,
  linesOf,
  linesOfScript,
  patchOf,
  pathOf,
  pathsOf,
  replacementsOf,
} from "./tools/inputs.ts";
import { type ToolKind, toolNamed } from "./tools/names.ts";

const LABEL_LENGTH = 160;
/** The text editor tool of Anthropic's API and of OpenHands puts one of these in `command`. */
const EDITOR_VERBS = new Map<unknown, FileUse["action"]>([
  ["view", "read"],
  ["create", "write"],
  ["str_replace", "edit"],
  ["insert", "edit"],
  ["undo_edit", "restore"],
]);
/** SWE-agent edits the open file by a range of lines, and the new text follows. */
const RANGE_EDIT = /^edit \d+:\d+\n/;

/** What a call would do. `project` is the session's folder, if it is known. */
export function describeCall(name: string, input: unknown, project?: string): CallFacts {
  const tool = toolNamed(name);
  const fields = fieldsOf(name, input);
  const path = pathOf(fields);
  const folder = fields.workdir ?? fields.cwd ?? fields.directory ?? fields.dir_path ?? fields.working_directory;
  const location = locationOf(project, asString(folder));
  const verb = path === undefined ? undefined : EDITOR_VERBS.get(fields.command);
  if (verb) return describeTool({ ...tool, action: verb }, name, fields, path, undefined, location);

  const text = asString(fields.input) ?? (typeof input === "string" && !isParsed(fields) ? input : undefined);
  const script = tool.shell && text !== undefined ? linesOfScript(text) : undefined;
  if (script?.length) return describeScript(script, location);
  if (asList(fields.commands).length > 1) return describeScript(linesOf(asList(fields.commands)), location);
  const line = commandOf(fields) ?? (tool.shell && !script ? (text ?? lineOf(input)) : undefined);
  if (line === undefined) return describeTool(tool, name, fields, path, text, location);
  if (RANGE_EDIT.test(line)) {
    const command = newCommand(["edit"], NONE, soleFlow());
    addFile(command, fileUse("edit", ".", location, undefined, line.slice(line.indexOf("\n") + 1)));
    return facts("work", [command], line, undefined, line);
  }
  const inBackground = (fields.run_in_background ?? fields.is_background) === true;
  return describeLine(line, tool, location, inBackground);
}

function isParsed(fields: Json): boolean {
  for (const _ in fields) return true;
  return false;
}

let latest = locationIn(undefined);
let latestProject: string | undefined;

function locationOf(project: string | undefined, folder: string | undefined): Location {
  if (project !== latestProject) [latest, latestProject] = [locationIn(project), project];
  return folder === undefined ? latest : movedTo(folder, latest);
}

/** Agents run the same short lines again and again, and their facts never change. */
const described = new Recent<{ facts: CallFacts; tool: ToolKind; location: Location }>();
const LONGEST_KEPT = 200;
const PREAMBLE = /^\s*(?:cd\s+[^\s;&|]+\s*(?:&&|;|\n)\s*)?/;
/** The variables with which husky, lefthook and pre-commit are switched off. */
const HOOKS_OFF =
  /(?:^|[;&|\n][^\S\n]*|\b(?:env|export|set) |\$env:)(?:(?:HUSKY|LEFTHOOK) ?= ?["']?0|HUSKY_SKIP_HOOKS ?= ?["']?1|SKIP ?= ?\S)/;
const FINISHES = /^(?:echo ["']?\w+_FINAL_OUTPUT\b|submit\s*$)/;

function describeLine(line: string, tool: ToolKind, location: Location, inBackground: boolean): CallFacts {
  const isKept = line.length <= LONGEST_KEPT && !inBackground;
  const kept = isKept ? described.get(line) : undefined;
  if (kept?.tool === tool && kept.location.project === location.project && kept.location.folder === location.folder)
    return kept.facts;

  const commands = commandsOf(
    line,
    location,
    tool.shell === "windows" || looksLikePowerShell(line) ? "windows" : "posix",
  );
  const hooked = commands.filter(({ effect }) => effect === "commit" || effect === "push");
  if (hooked.length > 0 && HOOKS_OFF.test(line)) for (const command of hooked) command.risk ??= RISKS.skipHooks;
  if (inBackground) for (const { flow } of commands) flow.background = true;
  const waits = commands.length > 0 && commands.every(({ words }) => /^(?:sleep|wait|Start-Sleep)$/.test(words[0]!));
  const role = FINISHES.test(line) ? "finish" : waits || line.trim() === "" ? "wait" : "work";
  const result = facts(role, commands, line, mainFile(commands), line.slice(PREAMBLE.exec(line)![0].length));
  if (isKept) described.set(line, { facts: result, tool, location });
  return result;
}

/** A script goes on after a command has failed, so its status says nothing about theirs. */
function describeScript(lines: string[], location: Location): CallFacts {
  const line = lines.join("\n");
  const commands = commandsOf(`${line}\n\ntrue`, location);
  if (commands.at(-1)?.words[0] === "true") commands.pop();
  return facts("work", commands, line, mainFile(commands), line);
}

function mainFile(commands: readonly Command[]): string | undefined {
  let read: string | undefined;
  for (const { files } of commands) {
    for (const { action, path, place } of files) {
      if (path === ".") continue;
      if (action !== "read" && place !== "scratch") return path;
      if (action === "read") read ??= path;
    }
  }
  return read;
}

function describeTool(
  tool: ToolKind,
  name: string,
  fields: Json,
  path: string | undefined,
  text: string | undefined,
  location: Location,
): CallFacts {
  const command = newCommand(NONE, NONE, soleFlow());
  const { action, check } = tool;
  command.effect = tool.effect;
  const patch = action === "edit" ? (patchOf(fields) ?? text) : undefined;
  if (patch !== undefined && PATCH_START.test(patch))
    for (const file of patchFiles(patch, location)) addFile(command, file);
  else if (action === "read") {
    command.lane = "look";
    for (const read of path === undefined ? pathsOf(fields) : [path]) addFile(command, fileUse("read", read, location));
  } else if (action && (path !== undefined || tool.onFiles)) {
    for (const [before, after] of replacementsOf(fields))
      addFile(command, fileUse(action, path ?? ".", location, before, after));
  } else if (action) command.effect = "record";
  else if (check) {
    command.lane = "check";
    command.manner = "opaque";
    if (check !== "program")
      command.check = { kind: check, runner: name, scope: scopeOf(path ? [path] : [], location, NONE) };
  }
  if (command.lane === "other" && command.files === NONE && tool.onFiles)
    addFile(command, fileUse("edit", ".", location));
  if (typeof fields.sql === "string" && DROPS_DATA.test(fields.sql)) command.risk = RISKS.dropData;
  const file = path ?? mainFile([command]);
  const subject = asString(fields.pattern ?? fields.query ?? fields.url) ?? file ?? asString(fields.description);
  return facts(tool.role ?? "work", [command], undefined, file, subject ?? text ?? gist(fields));
}

const isFetch = ({ words }: Command): boolean => words[0] === "git" && words[1] === "fetch";

const UNTIDY = /[^\S ]| {2}/;
const RANKS: Record<Lane, number> = { other: 0, look: 1, check: 2, change: 3 };

function facts(
  role: Role,
  commands: readonly Command[],
  command: string | undefined,
  path: string | undefined,
  subject: string,
): CallFacts {
  let lane: Lane = "other";
  let acts = false;
  for (const own of commands) {
    // A line counts as a look only if none of its commands does more than look.
    acts ||= own.lane === "other" && (own.files.length > 0 || (own.manner !== "sure" && !isFetch(own)));
    const filters = own.manner === "sure" && own.files.length === 0;
    if (!filters && RANKS[own.lane] > RANKS[lane]) lane = own.lane;
  }
  if (acts && lane === "look") lane = "other";
  const clipped = subject.slice(0, LABEL_LENGTH);
  const label = (UNTIDY.test(clipped) ? clipped.replace(/\s+/g, " ") : clipped).trim();
  return { role, lane, command, path, label, commands };
}
