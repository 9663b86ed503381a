import {
  type CallFacts,
  CHECK_KINDS,
  type Check,
  type CheckKind,
  type CheckPlan,
  type Command,
  type Result,
} from "../facts.ts";
import { type Sign, sumUp, totalOf } from "./report.ts";

const RESULTS = {
  passed: "passed",
  failed: "failed",
  empty: "ran-nothing",
  started: "unknown",
  pending: "pending",
} as const;

function unplanned(kind: CheckKind, runner: string, plan?: CheckPlan): CheckPlan {
  return { kind, runner, scope: plan?.scope ?? { folder: ".", targets: [], filters: [] } };
}

function checkOf(plan: CheckPlan, result: Result, signs: readonly Sign[], command: number, relayed = false): Check {
  const { kind, runner, scope } = plan;
  const says = sumUp(signs.filter(({ about, sums }) => about !== "any" || !sums));
  const total = totalOf(signs.filter(({ about }) => (about === "test") === (kind === "test")));
  // "0 issues" beside a failure is the count of another tool that the same task ran.
  const counts = result === "failed" && kind !== "test" && total?.failed === 0 ? undefined : total;
  return {
    kind,
    runner,
    scope,
    result,
    counts,
    reported: says !== undefined && RESULTS[says] === result,
    relayed,
    command,
  };
}

/** The checks that a command ran: the one that it asked for, and any others that its output reports. */
export function checksOf(command: Command, index: number, result: Result, signs: readonly Sign[]): Check[] {
  const { check, words, effect } = command;
  if (result === "not-run") return [];
  // A check may print another kind's errors, as a build does those of types. Only tests are told apart from it.
  const reports = (kind: CheckKind): boolean =>
    kind !== check?.kind &&
    (kind === "test" || !check) &&
    signs.some(({ about, sums, says }) => about === kind && (sums || (kind !== "test" && says === "passed")));
  const kinds = command.manner === "opaque" && signs.length > 0 ? CHECK_KINDS.filter(reports) : [];
  if (kinds.length === 0) return check ? [checkOf(check, result, signs, index)] : [];
  const runner = check?.runner ?? (effect ? `${effect} hook` : words.slice(0, 2).join(" "));
  const isCut = command.flow.cutAfter !== undefined && result === "unknown";
  const found = kinds.map((kind) => {
    const own = signs.filter(({ about }) => about === kind);
    return checkOf(unplanned(kind, runner, check), isCut ? "unknown" : RESULTS[sumUp(own) ?? "started"], own, index);
  });
  if (!check) return found;
  const others = signs.filter(({ about }) => about !== "test");
  const blamed =
    found[0]!.result === "failed" && !others.some(({ about, says }) => about !== "any" && says === "failed");
  return [checkOf(check, blamed ? "unknown" : result, others, index), ...found];
}

const LOG = /\.(?:log|out|output)$/;

/** Whether a call shows the output of a job that was started earlier. */
export function relays({ role, lane, commands }: CallFacts): boolean {
  if (role === "wait") return true;
  return (
    lane === "look" &&
    commands.some(({ files }) =>
      files.some(({ path, place }) => place === "scratch" && (LOG.test(path) || path.endsWith(".txt"))),
    )
  );
}

export function relayedChecks(signs: readonly Sign[], isOver: boolean): Check[] {
  return CHECK_KINDS.filter((kind) => signs.some(({ about, sums }) => sums && about === kind)).map((kind) => {
    const own = signs.filter(({ about }) => about === kind);
    const result = RESULTS[sumUp(own) ?? "started"];
    return checkOf(unplanned(kind, "an earlier job"), isOver || result === "failed" ? result : "pending", own, 0, true);
  });
}
