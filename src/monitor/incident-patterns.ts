import type { Kind } from "../health/scorer.ts";
import type { Footprint } from "../signals/footprint.ts";
import type { Incident } from "./assessment.ts";

/** These rules only name and word an incident that the CUSUM and the policy have raised. The advice is heuristic. */
interface Pattern {
  /** Whether a step is one more case of what `example` shows. */
  matches(example: Footprint, step: Footprint): boolean;
  /** What makes it the same pattern in another session. */
  identity(example: Footprint): string;
  finding(example: Footprint, count: number): string;
  advice(example: Footprint, kind: Kind): Incident["advice"];
}

const QUOTED_LENGTH = 70;

function quoted(text: string): string {
  const line = text.replaceAll("`", "'").replace(/\s+/g, " ");
  return `\`${line.length > QUOTED_LENGTH ? `${line.slice(0, QUOTED_LENGTH - 1).replace(/\p{Cs}$/u, "")}…` : line}\``;
}

const shortPath = (path: string): string => path.split(/[\\/]/).slice(-2).join("/");

function callOf({ shell, name, label, path }: Footprint): string {
  if (shell && label) return quoted(label);
  return quoted(`${name} ${label === path ? shortPath(path) : label}`.trim() || "the tool");
}

const errorOf = (step: Footprint): string => step.errorName || "error";
const fileOf = (step: Footprint): string => (step.path === undefined ? "the same file" : quoted(shortPath(step.path)));
const toolOf = (step: Footprint): string => (step.shell ? step.label.split(" ", 1)[0]! : step.name);
const steps = (count: number): string => (count === 1 ? "1 step has" : `${count} steps have`);

function errorAdvice(example: Footprint, kind: Kind): Incident["advice"] {
  const call = callOf(example);
  if (example.transient) {
    return {
      name: "retry",
      text: `${call} keeps timing out or being turned away. Check that what it needs is reachable, wait, and try once more. If that fails too, stop and report what is unavailable.`,
    };
  }
  if (kind === "thrash") {
    return {
      name: "rollback",
      text: `Your edits have not changed how ${call} fails. Undo your own edits that did not help, read the whole error, and confirm its cause with one small experiment before you edit again.`,
    };
  }
  return {
    name: "verify",
    text: `${call} keeps failing in the same way, so do not run it again as it is. Read the whole error, check the assumption that it contradicts (a path, a version, an argument), and change that first. If it is outside your control, say so and stop.`,
  };
}

const rethink = (text: string): Incident["advice"] => ({ name: "rethink", text });

export const PATTERNS = {
  sameFailure: {
    matches: (example, step) => step.error !== 0 && step.error === example.error && step.call === example.call,
    identity: (example) => `${example.name} ${example.label} ${example.error}`,
    finding: (example, count) => `${callOf(example)} failed with the same ${errorOf(example)} ${count} times`,
    advice: errorAdvice,
  },
  sameResult: {
    matches: (example, step) =>
      step.call === example.call &&
      step.output === example.output &&
      step.error === 0 &&
      example.repeated &&
      example.error === 0,
    identity: (example) => `${example.name} ${example.label}`,
    finding: (example, count) => `${callOf(example)} gave the same result ${count} times`,
    advice: (example, kind) =>
      example.waiting
        ? rethink(
            `${callOf(example)} has shown no change for many checks. Find out whether the job is alive (its process, its log, whether it wants input). If it is, wait longer between checks; if not, restart it or report it.`,
          )
        : kind === "thrash"
          ? {
              name: "rollback",
              text: `Your edits have not changed what ${callOf(example)} prints. Check that the code you are editing is the code that runs, and undo your own edits that made no difference.`,
            }
          : rethink(
              `${callOf(example)} keeps giving the same result, and will again. Say what that result tells you and what you still need, then take a different step.`,
            ),
  },
  sameError: {
    matches: (example, step) => step.error !== 0 && step.error === example.error,
    identity: (example) => `${toolOf(example)} ${example.error}`,
    finding: (example, count) => `${count} calls, such as ${callOf(example)}, hit the same ${errorOf(example)}`,
    advice: errorAdvice,
  },
  cycle: {
    matches: (example, step) => example.repeated && step.repeated,
    identity: (example) => `${example.name} ${example.label}`,
    finding: (example, count) =>
      `${count} steps, such as ${callOf(example)}, repeated earlier ones with the same result`,
    advice: (example) =>
      rethink(
        `You are going round the same calls, ${callOf(example)} among them. List what they have shown, then choose a step that you have not yet taken.`,
      ),
  },
  failures: {
    matches: (example, step) => example.error !== 0 && step.error !== 0,
    identity: toolOf,
    finding: (example, count) => `${count} calls, such as ${callOf(example)}, ended in errors`,
    advice: (example) => ({
      name: "verify",
      text: `Many of your recent calls have failed, ${callOf(example)} among them. Stop trying variations. Check the state of the files and the environment, find the first thing that is wrong, and fix only that.`,
    }),
  },
  rewrites: {
    matches: (example, step) =>
      example.lane === "change" &&
      step.lane === "change" &&
      step.path === example.path &&
      (!example.shell || example.path !== undefined),
    identity: fileOf,
    finding: (example, count) => `The agent edited ${fileOf(example)} ${count} times without settling it`,
    advice: (example) => ({
      name: "rollback",
      text: `You keep editing ${fileOf(example)} without converging. Review your changes to it, undo those that did not help, and state the cause of the problem before you edit it again.`,
    }),
  },
  idle: {
    matches: (_, step) => step.wasted,
    identity: toolOf,
    finding: (example, count) =>
      example.flat
        ? `${steps(count)} made no progress`
        : `${steps(count)} brought nothing new (such as ${callOf(example)})`,
    advice: (example) =>
      rethink(
        `Your recent steps, such as ${callOf(example)}, are not bringing the task closer. Restate the goal, list what you know and have ruled out, and pick another approach. If something that you need is missing, say so and stop.`,
      ),
  },
} satisfies Record<string, Pattern>;

export type PatternName = keyof typeof PATTERNS;

export interface Diagnosis {
  pattern: PatternName;
  kind: Kind;
  example: Footprint;
  cases: Footprint[];
}

/** Fewer cases than this are no pattern. */
export const LEAST_CASES = 3;
/** A pattern must be going on: its example is one of this many latest steps. */
const LATEST = 5;

const BROAD: Record<Kind, PatternName> = { loop: "cycle", errors: "failures", thrash: "rewrites", stall: "idle" };

function strongest(pattern: PatternName, recent: Footprint[]): Omit<Diagnosis, "kind"> {
  const { matches } = PATTERNS[pattern];
  const latest = recent.slice(-LATEST);
  return latest
    .map((example) => ({
      pattern,
      example,
      cases: matches(example, example) ? recent.filter((step) => matches(example, step)) : [],
    }))
    .reduce((best, next) => (next.cases.length >= best.cases.length ? next : best));
}

/** The most specific true description of the recent steps. `likeliest` is the kind that the scorer favours. */
export function diagnose(recent: Footprint[], likeliest: Kind, least = LEAST_CASES): Diagnosis {
  const [narrow] = (["sameFailure", "sameResult", "sameError"] as const)
    .map((pattern) => strongest(pattern, recent))
    .filter(({ cases }) => cases.length >= least)
    .sort((a, b) => b.cases.length - a.cases.length);
  if (narrow) {
    const between = recent.slice(recent.indexOf(narrow.cases[0]!));
    const edits = between.filter((step) => step.lane === "change" && step.error === 0 && !step.repeated).length;
    const edited = edits >= 2 && narrow.example.lane === "check";
    return {
      ...narrow,
      kind: edited ? "thrash" : narrow.pattern === "sameError" || narrow.example.call === 0 ? "errors" : "loop",
    };
  }
  for (const kind of [likeliest, "errors", "thrash", "loop"] as const) {
    const broad = strongest(BROAD[kind], recent);
    if (broad.cases.length >= least) return { ...broad, kind };
  }
  // A generous budget raises incidents before any pattern is plain.
  if (least > 2) return diagnose(recent, likeliest, 2);
  const idle = strongest("idle", recent);
  return { ...idle, kind: "stall", cases: idle.cases.length > 0 ? idle.cases : [idle.example] };
}
