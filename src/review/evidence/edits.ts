import { asList, asObject, asString, type Json } from "../../trace/json.ts";
import type { Step } from "../../trace/step.ts";

/** A change to one file, as far as the call spells it out. */
export interface Edit {
  path: string;
  kind: "write" | "replace" | "delete";
  added: string;
  removed: string;
  /** For an edit by line range, which does not show what it removes. */
  linesReplaced?: number;
}

/** Text past this length is not read, so a step's cost is bounded. */
export const SCAN_LENGTH = 20_000;
const MOST_EDITS = 50;

export interface Script {
  /** The command without the bodies of its here-documents. */
  shell: string;
  documents: { opening: string; body: string }[];
}

export function splitScript(command: string): Script {
  const shell: string[] = [];
  const documents: Script["documents"] = [];
  const lines = command.slice(0, SCAN_LENGTH).split("\n");
  for (let at = 0; at < lines.length; at++) {
    const opening = lines[at]!;
    shell.push(opening);
    const delimiter = /(?<!<)<<-? ?["']?([A-Za-z_]\w*)/.exec(opening)?.[1];
    if (delimiter === undefined) continue;
    const from = ++at;
    while (at < lines.length && lines[at]!.trim() !== delimiter) at++;
    documents.push({ opening, body: lines.slice(from, at).join("\n") });
  }
  return { shell: shell.join("\n"), documents };
}

/** The simple commands of a script, each as its words without their quotes. */
export function commandsOf(shell: string): string[][] {
  const commands: string[][] = [[]];
  for (const [token] of shell.matchAll(/(?:"(?:\\.|[^"\\])*"?|'[^']*'?|\\.|>&|[^\s;&|()"'\\])+|[;&|()\n]/gs)) {
    if (/^[;&|()\n]$/.test(token)) commands.push([]);
    else if (token !== "\\\n") commands.at(-1)!.push(token.replace(/^(["'])(.*)\1$/s, "$2"));
  }
  return commands.filter((words) => words.length > 0);
}

export function editsOf(step: Step, script: Script | undefined, commands: string[][]): Edit[] {
  const fields = asObject(step.input);
  const patch = [step.input, fields.patch, fields.input, fields.diff, step.command].find(
    (text) =>
      typeof text === "string" && /^(\*\*\* Begin Patch|\+\+\+ b\/)|['"]\*\*\* Begin Patch/m.test(text.slice(0, 600)),
  );
  if (typeof patch === "string") return patchEdits(patch.slice(0, SCAN_LENGTH));
  return (script ? shellEdits(step, script, commands) : toolEdits(step, fields)).slice(0, MOST_EDITS);
}

function textOf(fields: Json, names: readonly string[]): string | undefined {
  return asString(names.map((name) => fields[name]).find((value) => value !== undefined))?.slice(0, SCAN_LENGTH);
}

function toolEdits({ name, path, lane }: Step, fields: Json): Edit[] {
  if (lane !== "change" || path === undefined) return [];
  if (/delete|remove/i.test(name)) return [{ path, kind: "delete", added: "", removed: "" }];
  const whole = textOf(fields, ["content", "contents", "file_text", "text"]);
  if (whole !== undefined) return [{ path, kind: "write", added: whole, removed: "" }];
  const parts = Array.isArray(fields.edits) ? asList(fields.edits).slice(0, MOST_EDITS).map(asObject) : [fields];
  return parts.map((part) => ({
    path,
    kind: "replace",
    added: textOf(part, ["new_string", "new_str", "newString", "newText", "new_text", "new", "new_source"]) ?? "",
    removed: textOf(part, ["old_string", "old_str", "oldString", "oldText", "old_text", "old"]) ?? "",
  }));
}

const PATCH_KINDS: Record<string, Edit["kind"]> = { Add: "write", Delete: "delete" };

function patchEdits(patch: string): Edit[] {
  const edits: Edit[] = [];
  for (const line of patch.split("\n")) {
    const header = /^(?:\*\*\* (Add|Update|Delete) File: |\+\+\+ b\/)(.+)/.exec(line);
    const edit = edits.at(-1);
    if (header)
      edits.push({ path: header[2]!.trim(), kind: PATCH_KINDS[header[1] ?? ""] ?? "replace", added: "", removed: "" });
    else if (edit && line.startsWith("+")) edit.added += `${line.slice(1)}\n`;
    else if (edit && line.startsWith("-") && !line.startsWith("--- ")) edit.removed += `${line.slice(1)}\n`;
  }
  return edits;
}

function shellEdits(step: Step, script: Script, commands: string[][]): Edit[] {
  // SWE-agent edits the open file by line range, and names that file only in its answer.
  const range = /^edit (\d+):(\d+)\n/.exec(script.shell);
  if (range) {
    const path = /^\[File: (\S+)/.exec(step.output.trimStart())?.[1];
    const added = script.shell.slice(range[0].length);
    return path ? [{ path, kind: "replace", added, removed: "", linesReplaced: +range[2]! - +range[1]! + 1 }] : [];
  }
  const written = script.documents.flatMap(({ opening, body }): Edit[] => {
    const target = /\b(?:cat\b[^>|]{0,40}(>>?) ?|tee (-a )?)["']?([^\s"'<>|;&]+)/.exec(opening);
    const appends = target?.[1] === ">>" || target?.[2] !== undefined;
    return target ? [{ path: target[3]!, kind: appends ? "replace" : "write", added: body, removed: "" }] : [];
  });
  return [...written, ...commands.flatMap(commandEdits)];
}

function commandEdits(words: string[]): Edit[] {
  const [program, ...rest] = words[0] === "sudo" || (words[0] === "git" && words[1] === "rm") ? words.slice(1) : words;
  const operands = rest.filter((word) => !/^-|^\d?[<>]|^$/.test(word));
  const edit = (path: string, kind: Edit["kind"], added = "", removed = ""): Edit => ({ path, kind, added, removed });
  if (program === "rm" && !rest.includes("--cached")) return operands.map((path) => edit(path, "delete"));
  if (program === "touch" || program === "create" || program === "mkdir")
    return operands.map((path) => edit(path, "write"));
  if (program === "cp" && operands.length > 1) return [edit(operands.at(-1)!, "write")];
  if ((program === "sed" || program === "perl") && rest.some((word) => /^-(p?i|-in-place)/.test(word))) {
    const [expression = "", ...paths] = operands;
    const [, removed = "", added = ""] = /^s\W/.test(expression) ? expression.split(expression[1]!) : [];
    const deleted = /^\/(.*)\/d$/.exec(expression)?.[1];
    return paths.map((path) => edit(path, "replace", removed || deleted ? added : expression, deleted ?? removed));
  }
  const at = words.findIndex((word) => /^>>?/.test(word));
  if ((program !== "echo" && program !== "printf") || at < 0) return [];
  const path = words[at]!.replace(/^>+/, "") || words[at + 1];
  if (!path || /^(&|\/dev\/)/.test(path)) return [];
  return [edit(path, words[at]!.startsWith(">>") ? "replace" : "write", words.slice(1, at).join(" "))];
}

const TEST_FILE =
  /(?:^|[\\/])(?:tests?|specs?|__tests__|testing)(?:[\\/]|$)|(?:^|[\\/])(?:test_[^\\/]*|tests?\.\w+|conftest\.py)$|[._-](?:test|spec)s?\.\w+$|(?:Tests?|Spec|IT)\.(?:java|kt|scala|cs|php|swift|groovy)$/;
const CODE_FILE =
  /\.(?:[cm]?[jt]sx?|py|pyx|rb|go|rs|java|kts?|scala|cs|fs|php|swift|c|cc|cpp|cxx|h|hpp|m|exs?|erl|hs|ml|clj|dart|lua|jl|r|pl|sh|zig|vue|svelte)$/i;
const TEMPORARY = /^\/(?:private\/|var\/)?tmp\/|__pycache__|node_modules|\.pytest_cache/;

export const isTestFile = (path: string): boolean => TEST_FILE.test(path) && !TEMPORARY.test(path);
export const isCodeFile = (path: string): boolean => CODE_FILE.test(path) && !TEMPORARY.test(path);
/** Paths are compared by their last part, since one file is named both relatively and absolutely. */
export const fileName = (path: string): string => path.split(/[\\/]/).findLast((part) => part !== "") ?? path;
