/** All that History says of a problem. Only templates and the agent's own calls go into it, never a tool's output. */
import type { CheckKind } from "../../facts/facts.ts";
import { classOf } from "../../facts/results/error-class.ts";
import { type CauseKind, type FailureCause, keyOf, type Recovery } from "../../session/setbacks/setback.ts";
import { quotable } from "../../session/setbacks/wording.ts";
import { type CauseGroup, isSafe, isSpeltOut, RECURS, sessionsOf, type Way, waysOf } from "./grouping.ts";

export const PROBLEM_CLASSES = ["fixable", "error", "rework", "refusal", "slip", "check"] as const;
export type ProblemClass = (typeof PROBLEM_CLASSES)[number];

export const CLASS_WORDS: Record<ProblemClass, string> = {
  fixable: "You can fix",
  error: "Same error",
  rework: "Rework",
  refusal: "Refused",
  slip: "Agent's slip",
  check: "Red check",
};

/** A command that only keeps failing counts as fixable once there is a line to fix it. */
export function problemClassOf({ cause: { kind }, mixed }: CauseGroup, line: string | undefined): ProblemClass {
  if (line && !mixed) return "fixable";
  if (kind === "failing-command" || kind === "conflict") return "error";
  return PROBLEM_CLASSES.find((name) => name === kind) ?? "fixable";
}

const code = (text: string | undefined): string => `\`${quotable(text) ?? "…"}\``;

const SLIPS: [error: RegExp, summary: string][] = [
  [/modified since/, "The agent edits files that have changed since it read them"],
  [/has not been read/, "The agent edits files that it has not read"],
  [/exceeds maximum allowed/, "The agent reads files whole that are too large for that"],
  [/Found \d+ matches/, "The agent tries to replace text that is in the file more than once"],
];

const lacksText = (error: string): boolean => classOf(error).errorClass === "text not found";

function summaryOfSlip(error: string, who: string): string {
  if (lacksText(error)) return "The agent tries to replace text that is not in the file";
  return SLIPS.find(([pattern]) => pattern.test(error))?.[1] ?? `The agent misuses ${who}`;
}

/** A way in which a program that was not found did run, such as through a version manager. It is installed, then. */
const wayToReach = ({ cause: { subject = "" }, strikes }: CauseGroup): Way | undefined =>
  waysOf(strikes).find(({ kind, worked }) => kind === "instead" && worked?.split(" ").includes(subject));

export function summaryOfCause(group: CauseGroup, way: Way | undefined): string {
  const { cause, mixed, strikes } = group;
  const { kind, doer, subject, error } = cause;
  if (kind === "wrong-command" && way?.kind === "instead") return `${code(way.failed)} is the wrong command here`;
  if (kind === "missing-tool" && wayToReach(group)) return `${code(subject)} is not on the agent's PATH`;
  const others = strikes.filter(({ setback }) => setback.doer !== doer).length > strikes.length / 4;
  const who = others ? `${code(doer)} (among others)` : code(doer);
  const summaries: Record<CauseKind, string> = {
    "missing-tool": subject ? `${code(subject)} is not installed` : `${who} needs a program that is not installed`,
    "missing-module": `${who} cannot find ${subject ? `the module ${code(subject)}` : "a module"}`,
    "missing-path": subject ? `${code(subject)} is not where the agent expects it` : `${who} cannot find a file`,
    "wrong-folder": "Paths are not found after an earlier `cd` has moved the shell",
    "wrong-command": subject ? `${code(subject)} is rejected in calls of ${who}` : `${who} is called the wrong way`,
    unquoted: "zsh rejects arguments that are not quoted",
    backticks: "The shell runs words that the agent put between backticks",
    blocked: mixed ? `A hook denies ${who}` : `A hook keeps denying ${who}`,
    "no-access": `${who} cannot reach a server or a file, or is denied access`,
    timeout: `${who} times out`,
    "failing-command": mixed ? `${who} often fails` : `${who} keeps failing the same way`,
    conflict: `${who} meets conflicts`,
    check: mixed ? `${who} is often red` : `${who} is red with the same error`,
    slip: mixed ? "The agent guesses at paths that do not exist" : summaryOfSlip(error, who),
    refusal: `Calls of ${who} are turned down`,
    rework: mixed ? "You have to come back to work that the agent had finished" : "You come back with the same request",
  };
  return summaries[kind];
}

const placeOf = (folder: string | undefined): string => (folder === "." ? "the project's root" : code(folder));

/** What the agent did, as a clause for a list. */
export function describeWay({ kind, failed, worked }: Recovery): string {
  const clauses: Record<Recovery["kind"], string> = {
    instead: worked && failed ? `${code(worked)} in place of ${code(failed)}` : "Made the call another way",
    quote: worked ? `Quoted the argument: ${code(worked)}` : "Quoted the argument",
    folder: worked ? `Ran it from ${placeOf(worked)}` : "Ran it from another folder",
    anchor: "Gave the folder or the path in full",
    first: worked ? `Ran ${code(worked)} first` : "Ran another command first",
    edit: "Edited files, and tried again",
    read: "Looked at the files, and tried again",
    retry: "Tried again",
  };
  return clauses[kind];
}

const JOBS: Record<CheckKind, string> = { test: "Run tests", build: "Build", lint: "Lint", type: "Check types" };
const QUOTING = "The shell is zsh: quote every argument that holds `*`, `?`, `[` or `(`";
const ANCHORING =
  "The shell stays where the last `cd` left it. Start with `cd` to an absolute path, or give absolute paths.";

function lineOfWay({ kind, check, doer, subject }: FailureCause, way: Way): string | undefined {
  const [failed, worked] = [code(way.failed ?? doer), code(way.worked)];
  switch (way.kind) {
    case "quote":
      return `${kind === "unquoted" ? QUOTING : "Quote arguments"}, as in ${worked}.`;
    case "folder":
      return kind === "missing-path" && subject
        ? `The shell may be in another folder: go to ${placeOf(way.worked)} before you use ${code(subject)}.`
        : `Run ${failed} from ${placeOf(way.worked)}.`;
    case "first":
      return `If ${failed} fails, run ${worked} and try again.`;
    default:
      // The agent only dropped a missing wrapper, such as `timeout`. Saying that it is missing helps more than one example.
      if (kind === "missing-tool" && subject && way.key === keyOf("without", subject)) return undefined;
      return `${check ? `${JOBS[check]} with` : "Use"} ${worked}, not ${failed}.`;
  }
}

/** What can be said of a cause for which nothing is known to work. */
function lineOfCause(group: CauseGroup): string | undefined {
  const { cause, mixed, strikes } = group;
  const { kind, doer, subject } = cause;
  const always = strikes.every(({ setback }) => setback.doer === doer);
  if (kind === "unquoted") return `${QUOTING}.`;
  if (kind === "wrong-folder") return ANCHORING;
  if (kind === "backticks")
    return "The shell runs backticks in double quotes. Put such text in single quotes or a file.";
  if (!subject || subject.includes("[masked")) return undefined;
  if (kind === "missing-tool") {
    const way = wayToReach(group);
    if (!way) return `${code(subject)} is not installed here. Do not use it.`;
    return isSafe(group, way) && isSpeltOut(group, way) ? lineOfWay(cause, way) : undefined;
  }
  // Twice can be chance, or done on purpose.
  if (sessionsOf(strikes).length <= RECURS) return undefined;
  if (kind === "blocked" && !mixed) return `A hook often denies ${code(subject)} here. Ask me before you run it.`;
  if (kind === "missing-module")
    return `${code(doer.split(" ")[0])} cannot load ${code(subject)} here. Do not rely on it.`;
  // A bare word may be right for the same program in another package or folder.
  const isCertain = subject.startsWith("-") || /^[A-Z]/.test(doer);
  if (kind === "wrong-command" && always && isCertain)
    return `Do not pass ${code(subject)} to ${code(doer)}: it is rejected here.`;
  return undefined;
}

/** What to tell an agent that has just failed. Some ways are worth saying now, and not worth a line in a file. */
export function adviceFor(group: CauseGroup, way: Way): string | undefined {
  if (way.kind === "anchor") return ANCHORING;
  // The errors of other slips say what to do.
  if (way.kind === "read" && lacksText(group.cause.error))
    return "Read that part of the file again, and then edit what is there now.";
  return isSpeltOut(group, way) ? draftLine(group, way) : undefined;
}

/** The line for CLAUDE.md or AGENTS.md, if a line would help. */
export function draftLine(group: CauseGroup, way: Way | undefined): string | undefined {
  return (way && lineOfWay(group.cause, way)) ?? lineOfCause(group);
}
