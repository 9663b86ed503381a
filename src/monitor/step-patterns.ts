import type { Kind } from "../health/scorer.ts";
import type { Footprint } from "../signals/footprint.ts";
import type { Incident } from "./assessment.ts";

/** These rules only name and word an incident that the CUSUM and the policy have raised. The advice is heuristic. */
interface Pattern {
  /** Whether a step is one more case of what `example` shows. */
  matches(example: Footprint, step: Footprint): boolean;
  /** Whether a step that worked shows that the trouble was got over, and not only left. */
  mends(example: Footprint, step: Footprint): boolean;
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

export const shortPath = (path: string): string => path.split(/[\\/]/).slice(-2).join("/");

function callOf({ shell, name, label, path }: Footprint): string {
  if (shell && label) return quoted(label);
  return quoted(`${name} ${label === path ? shortPath(path) : label}`.trim() || "the tool");
}

/** `TypeError` reads as a noun, and a cause such as "text not found" does not. */
const errorOf = ({ errorName }: Footprint): string =>
  /^[a-z ]+$/.test(errorName) ? `error (${errorName})` : errorName || "error";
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

const sameCall = (example: Footprint, step: Footprint): boolean => step.call === example.call && step.call !== 0;
const worksNow = (example: Footprint, step: Footprint): boolean =>
  step.call === example.call ||
  (step.passed && example.lane === "check") ||
  (step.changed && example.lane === "change" && step.path === example.path);
const getsOn = (_: Footprint, step: Footprint): boolean => step.passed || step.changed;
const callIdentity = (example: Footprint): string => `${example.name} ${example.label}`;

export const PATTERNS = {
  sameRefusal: {
    matches: (example, step) => example.refused && step.refused && step.call === example.call,
    mends: sameCall,
    identity: callIdentity,
    finding: (example, count) => `${callOf(example)} was refused ${count} times`,
    advice: (example) => ({
      name: "ask",
      text: `${callOf(example)} has been refused each time, and will be again. Do not retry it or work around the refusal. Go on without it, or say what you need it for and stop.`,
    }),
  },
  sameEffect: {
    matches: (example, step) =>
      example.effect !== undefined && step.error === 0 && !step.refused && sameCall(example, step),
    // What was sent or paid twice stays so.
    mends: () => false,
    identity: callIdentity,
    finding: (example, count) => `${callOf(example)} took effect ${count} times with the same input`,
    advice: (example) => ({
      name: "verify",
      text: `${callOf(example)} has already worked, and each further call does it again. Do not call it again. Check what was done more than once, and tell the user.`,
    }),
  },
  sameEdit: {
    matches: (example, step) =>
      example.lane === "change" && example.error === 0 && step.error === 0 && !step.refused && sameCall(example, step),
    mends: (_, step) => step.passed,
    identity: callIdentity,
    finding: (example, count) => `The very same change, ${callOf(example)}, was made ${count} times`,
    advice: (example) => ({
      name: "rollback",
      text: `You keep making the same change, ${callOf(example)}. Read the file as it is now, remove any copies, and find out what undoes the change if it does not stay.`,
    }),
  },
  sameFailure: {
    matches: (example, step) => step.error !== 0 && step.error === example.error && step.call === example.call,
    mends: worksNow,
    identity: (example) => `${example.name} ${example.label} ${example.error}`,
    finding: (example, count) => `${callOf(example)} failed with the same ${errorOf(example)} ${count} times`,
    advice: errorAdvice,
  },
  sameResult: {
    matches: (example, step) =>
      step.call === example.call &&
      step.output === example.output &&
      step.error === 0 &&
      (example.repeated || example.lane === "check") &&
      example.error === 0,
    mends: (example, step) => step.passed || (sameCall(example, step) && step.output !== example.output),
    identity: callIdentity,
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
    mends: worksNow,
    identity: (example) => `${toolOf(example)} ${example.error}`,
    finding: (example, count) => `${count} calls, such as ${callOf(example)}, hit the same ${errorOf(example)}`,
    advice: errorAdvice,
  },
  cycle: {
    matches: (example, step) => example.repeated && step.repeated,
    mends: getsOn,
    identity: callIdentity,
    finding: (example, count) =>
      `${count} steps, such as ${callOf(example)}, repeated earlier ones with the same result`,
    advice: (example) =>
      rethink(
        `You are going round the same calls, ${callOf(example)} among them. List what they have shown, then choose a step that you have not yet taken.`,
      ),
  },
  failures: {
    matches: (example, step) => example.error !== 0 && step.error !== 0,
    mends: (example, step) => step.passed || worksNow(example, step),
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
    mends: (_, step) => step.passed,
    identity: fileOf,
    finding: (example, count) => `The agent edited ${fileOf(example)} ${count} times without settling it`,
    advice: (example) => ({
      name: "rollback",
      text: `You keep editing ${fileOf(example)} without converging. Review your changes to it, undo those that did not help, and state the cause of the problem before you edit it again.`,
    }),
  },
  rereading: {
    matches: (_, step) => step.lane === "look" && step.wasted,
    mends: getsOn,
    identity: toolOf,
    finding: (example, count) =>
      `${count} steps, such as ${callOf(example)}, read again what had been read, with no edit between`,
    advice: () =>
      rethink(
        "You are reading the same things again without changing anything. Write down what you have learned, and make the first small change now.",
      ),
  },
  replanning: {
    matches: (_, step) => step.role === "plan",
    mends: getsOn,
    identity: toolOf,
    finding: (_, count) => `The agent rewrote its plan ${count} times and did nothing else`,
    advice: () => rethink("The plan is good enough. Leave it as it is, and carry out its first step now."),
  },
  idle: {
    matches: (_, step) => step.wasted,
    mends: getsOn,
    identity: toolOf,
    finding: (example, count) =>
      example.flat
        ? `${steps(count)} made no progress`
        : count < 3
          ? `The latest steps, such as ${callOf(example)}, are not getting anywhere`
          : `${steps(count)} brought nothing new (such as ${callOf(example)})`,
    advice: (example) =>
      rethink(
        `Your recent steps, such as ${callOf(example)}, are not bringing the task closer. Restate the goal, list what you know and have ruled out, and pick another approach. If something that you need is missing, say so and stop.`,
      ),
  },
} satisfies Record<string, Pattern>;

export type PatternName = keyof typeof PATTERNS;
