/** What Driftwatch must know of an agent to step in. `tests/node/agents/conformance.test.ts` holds each to it. */

import type { Intervention, Means } from "../../monitor/intervention.ts";
import type { Rules } from "../../rules/rules.ts";
import type { HookEvent } from "../../trace/formats/hook-event.ts";
import { InputError } from "../../trace/input-error.ts";
import type { Json } from "../../trace/json.ts";

/** An intervention in finished words. It holds only what the adapter `allows` at that hook. */
export interface HookAnswer {
  /** For the model. At a `turn-end`, it sends the agent back to work. */
  tell?: string | undefined;
  /** For the person at the terminal. */
  warn?: string | undefined;
  /** Only at a `call`, and never both: have the person confirm it, or do not run it. The model reads a denial. */
  ask?: string | undefined;
  deny?: string | undefined;
  /** Halt, for an agent that `halts`. At a `call` it comes with `deny`. A `tell` beside it must outlast the halt. */
  stop?: string | undefined;
}

export interface AgentAdapter {
  /** As in `hooks install --agent NAME`. */
  name: string;
  label: string;
  /** The id of the format of its transcripts. A hook log joins the one with the same session id. */
  transcript: string;
  allows: {
    /** The hooks whose answer reaches the model. They carry advice and notes, and `turn-end` a send-back. */
    tell: readonly HookEvent["hook"][];
    /** The hooks whose answer can halt it. With none, a stop denies each call and tells the model to end its turn. */
    halt: readonly HookEvent["hook"][];
    ask: boolean;
    warn: boolean;
  };
  /** An event of no interest is `other`. Gives nothing if the payload is not this agent's. */
  decode(payload: Json): HookEvent | undefined | Promise<HookEvent | undefined>;
  /** Whether it came from another program that loads this agent's settings. Rules apply, but the server ignores it. */
  isGuest?(payload: Json): boolean;
  encode(answer: HookAnswer, event: HookEvent, payload: Json): Json;
  /** Its matcher for the tools that rules concern, so that no other call waits for the rules hook. Default: all. */
  toolMatcher?(rules: Rules): string;
  /** The project's folder as the rules hook's environment states it, if a payload's `cwd` follows the shell. */
  projectFolder?(): string | undefined;
  /** Loaded lazily, because every hook loads the adapter. */
  setup(): Promise<AgentSetup>;
}

/** What is to be installed. A `command` is a program and its arguments, and takes the payload on standard input. */
export interface WantedHooks {
  /** Tells the server of each event. The command prints the answer, and always exits with 0. */
  report: { url: string; token: string; tokenFile: string; command: string[] };
  /** For each `call` and `result`. It prints an answer or nothing, and exits with 2 if the call must be blocked. */
  rules: { matcher: string; command: string[] } | undefined;
}

/** Where and how an agent's hooks are installed. `install.ts` reads and writes the file, and keeps its original. */
export interface AgentSetup {
  /** What the agent can read, if the file is JSON. It drops the whole of a file with anything more. */
  syntax?: JsonSyntax;
  /** The folder of the user's settings, which shows that the agent has been used. */
  home(): string;
  /** That of a project's folder or, without one, the user's. */
  file(project: string | undefined): string;
  /** The text without our reporting hooks and, if `rules`, our rules hooks. The same text if it holds none. */
  remove(file: string, text: string, which: { rules: boolean }): string;
  /** The text, empty for a new file, with these hooks added. `remarks` tell the person what is left to do. */
  add(file: string, text: string, hooks: WantedHooks): { text: string; remarks: string[] };
  /** Our hooks in the text, each as its address, or as its program and arguments. */
  installed(file: string, text: string): string[][];
  /** What keeps the agent from running those hooks when it is started in `folder`. */
  obstacles(file: string, text: string, folder: string): Obstacle[];
}

export type JsonSyntax = "json" | "json with comments";

export interface Obstacle {
  kind: "untrusted" | "disabled" | "unreadable" | "broken" | "no-server" | "silent";
  /** What is wrong, and what to do. */
  text: string;
}

export async function decode(adapter: AgentAdapter, payload: Json): Promise<HookEvent> {
  const event = await adapter.decode(payload);
  if (!event?.session) throw new InputError(`Expected a ${adapter.label} hook event, as JSON, with its session's id.`);
  return event;
}

export const halts = ({ allows }: AgentAdapter): boolean => allows.halt.length > 0;

/** A call can always be denied, and an agent that is ending stops whatever the answer. */
const ALWAYS_STOP: readonly HookEvent["hook"][] = ["call", "turn-end", "failure", "session-end"];

export function meansAt({ allows }: AgentAdapter, { hook, agent }: HookEvent): Means {
  // An answer to a sub-agent's last words would only keep it going.
  const isHeard = hook !== "turn-end" || agent === undefined;
  return {
    tell: isHeard && allows.tell.includes(hook),
    warn: allows.warn,
    ask: allows.ask,
    stop: isHeard && (ALWAYS_STOP.includes(hook) || allows.halt.includes(hook)),
  };
}

/** A stop as the denial of a call, where the agent cannot be halted. */
export const untilTurnEnds = (stop: string): string => `${stop} Make no more calls, and end your turn now.`;

export function answerOf({ allows }: AgentAdapter, { hook }: HookEvent, intervention: Intervention): HookAnswer {
  const { advice, note, sendBack, warn, ask, deny, stop } = intervention;
  const words = [
    ...advice.map((text) => `Driftwatch, a monitor that the user runs, advises: ${text}`),
    note && `The user sent you this note through Driftwatch: ${note.text}`,
    sendBack,
  ];
  const signed = (text: string | undefined): string | undefined => text && `Driftwatch: ${text}`;
  const isHalted = allows.halt.includes(hook);
  const stopped = stop && (isHalted ? stop : untilTurnEnds(stop));
  return {
    tell: words.filter(Boolean).join("\n\n") || undefined,
    warn: signed(warn),
    ask: signed(ask),
    deny: hook === "call" ? (stopped ?? signed(deny)) : undefined,
    stop: isHalted ? stop : undefined,
  };
}
