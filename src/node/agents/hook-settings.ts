import {
  applyEdits,
  type FormattingOptions,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { InputError } from "../../trace/input-error.ts";
import { asList, asObject, isObject, type Json } from "../../trace/json.ts";
import { readText } from "../store/files.ts";
import type { AgentSetup, JsonSyntax, Obstacle } from "./adapter.ts";
import { isReportingHook, isRulesHook, wordsOf } from "./hook-commands.ts";

/** One entry of an event's list in the settings of Claude Code, or of an agent that nests its hooks likewise. */
export interface HookGroup {
  matcher?: string;
  hooks: Json[];
}

function edited(text: string, path: JSONPath, value: unknown): string {
  return applyEdits(text, modify(text, path, value, { formattingOptions: formattingOf(text) }));
}

/** Throws rather than hand back a file that the agent could not read. */
function checked(file: string, text: string): string {
  hooksIn(file, text);
  return text;
}

/** The text of a settings file with these groups added. Every other setting is kept. */
export function withHooks(file: string, original: string, groups: [event: string, group: HookGroup][]): string {
  let text = checked(file, original.trim() ? original : "{}\n");
  for (const [event, group] of groups) text = edited(text, ["hooks", event, -1], group);
  return checked(file, text);
}

/** The text without our hooks. The largest part that is wholly ours goes: `hooks`, an event, a group or one hook. */
export function withoutHooks(file: string, original: string, isOurs: (hook: Json) => boolean): string {
  const events = hooksIn(file, original);
  const isOurHook = (hook: unknown): boolean => isOurs(asObject(hook));
  const isOurGroup = (group: unknown): boolean => hooksOf(group).length > 0 && hooksOf(group).every(isOurHook);
  const isOurEvent = (groups: unknown[]): boolean => groups.length > 0 && groups.every(isOurGroup);
  if (events.length > 0 && events.every(([, groups]) => isOurEvent(groups))) {
    return checked(file, edited(original, ["hooks"], undefined));
  }
  let text = original;
  for (const [event, groups] of events) {
    if (isOurEvent(groups)) {
      text = edited(text, ["hooks", event], undefined);
      continue;
    }
    // The last goes first, so that the other indices stay true.
    for (const [g, group] of [...groups.entries()].reverse()) {
      const ours = hooksOf(group).flatMap((hook, h) => (isOurHook(hook) ? h : []));
      if (isOurGroup(group)) text = withoutItem(text, ["hooks", event], g);
      else for (const h of ours.reverse()) text = withoutItem(text, ["hooks", event, g, "hooks"], h);
    }
  }
  return checked(file, text);
}

/** Cuts one of several items from a list. `modify` breaks the JSON when the last item touches its bracket. */
function withoutItem(text: string, list: JSONPath, index: number): string {
  const items = findNodeAtLocation(parseTree(text)!, list)!.children!;
  const end = (at: number): number => items[at]!.offset + items[at]!.length;
  const [from, to] = index > 0 ? [end(index - 1), end(index)] : [items[0]!.offset, items[1]!.offset];
  return text.slice(0, from) + text.slice(to);
}

function hooksOf(group: unknown): readonly unknown[] {
  return asList(asObject(group).hooks);
}

const refusal = (file: string, why: string): InputError =>
  new InputError(`${file}: ${why}. Nothing was changed; repair it and try again.`);

const lineOf = (text: string, { offset }: ParseError): number => text.slice(0, offset).split("\n").length;

/** For an agent that ignores a whole file over a comment or a trailing comma. */
export function requireSyntax(file: string, text: string, agent: string, syntax: JsonSyntax): void {
  if (!text.trim()) return;
  hooksIn(file, text);
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: syntax === "json" });
  if (!errors[0]) return;
  const isComment = printParseErrorCode(errors[0].error) === "InvalidCommentToken";
  const fault = isComment ? "has a comment" : "follows a trailing comma";
  throw refusal(
    file,
    `line ${lineOf(text, errors[0])} ${fault}, so ${agent} ignores the whole file and would run no hook`,
  );
}

function hooksIn(file: string, text: string): [string, unknown[]][] {
  const refuse = (why: string): InputError => refusal(file, why);
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) {
    throw refuse(`line ${lineOf(text, errors[0])} is not valid JSON (${printParseErrorCode(errors[0].error)})`);
  }
  if (!isObject(settings)) throw refuse("the settings are not a JSON object");
  if (settings.hooks !== undefined && !isObject(settings.hooks)) throw refuse('"hooks" is not an object');
  return Object.entries(asObject(settings.hooks)).map(([event, list]) => {
    // Gemini CLI once kept switches here, such as `enabled`, and still skips them.
    if (typeof list === "boolean") return [event, []];
    if (!Array.isArray(list)) throw refuse(`"hooks.${event}" is not a list`);
    return [event, list];
  });
}

function formattingOf(text: string): FormattingOptions {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  return { insertSpaces: indent[0] === " ", tabSize: indent[0] === " " ? indent.length : 4 };
}

export interface PlacedHook {
  event: string;
  /** The index of its group, and its own in that. */
  place: [number, number];
  hook: Json;
}

export function placedHooks(file: string, text: string): PlacedHook[] {
  return hooksIn(file, text).flatMap(([event, groups]) =>
    groups.flatMap((group, g) =>
      hooksOf(group).map((hook, h): PlacedHook => ({ event, place: [g, h], hook: asObject(hook) })),
    ),
  );
}

export const placesOfOurs = (file: string, text: string): PlacedHook[] =>
  placedHooks(file, text).filter(({ hook }) => isReportingHook(hook) || isRulesHook(hook));

/** The same for every agent that nests its hooks in this way. */
export const NESTED_HOOKS: Pick<AgentSetup, "remove" | "installed"> = {
  remove: (file, text, { rules }) =>
    withoutHooks(file, text, (hook) => isReportingHook(hook) || (rules && isRulesHook(hook))),
  installed: (file, text) => placesOfOurs(file, text).map(({ hook }) => wordsOf(hook)),
};

/** The settings in an agent's file that is only looked at. They are empty if there is none. */
export const settingsIn = (file: string): Json => asObject(parse(readText(file) ?? ""));

/** The first of these files that has `disableAllHooks` decides. */
export function turnedOffIn(files: string[]): Obstacle[] {
  const file = files.find((candidate) => "disableAllHooks" in settingsIn(candidate));
  if (file === undefined || settingsIn(file).disableAllHooks !== true) return [];
  return [{ kind: "disabled", text: `${file} turns all hooks off. Remove its "disableAllHooks".` }];
}
