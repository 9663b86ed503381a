/** What the agents share whose hooks are shell commands, nested in a JSON file as Claude Code's are. */

import type { Json } from "../../trace/json.ts";
import type { WantedHooks } from "./adapter.ts";
import { type HookGroup, withHooks } from "./hook-settings.ts";

export interface CommandHooks {
  /** Those that the rules hook needs too: before and after a call. */
  callEvents: string[];
  otherEvents: string[];
  /** One hook's entry, which may run for so many seconds. */
  entry(command: string[], failing: "open" | "closed", seconds: number): Json;
}

/** The relay gives up sooner by itself. This is the most that Codex allows at the end of a session. */
const REPORT_SECONDS = 3;
/** A hook that runs out of time lets the call through, on all these agents. */
const RULES_SECONDS = 600;

export function withCommandHooks(
  file: string,
  text: string,
  { report, rules }: WantedHooks,
  { callEvents, otherEvents, entry }: CommandHooks,
): string {
  const groups = (events: string[], hook: Json): [string, HookGroup][] =>
    events.map((event) => [event, { hooks: [hook] }]);
  // Codex trusts a hook by its place in the list. The rules come first, so that a change of mode does not move them.
  return withHooks(file, text, [
    ...(rules ? groups(callEvents, entry(rules.command, "closed", RULES_SECONDS)) : []),
    ...groups([...callEvents, ...otherEvents], entry(report.command, "open", REPORT_SECONDS)),
  ]);
}
