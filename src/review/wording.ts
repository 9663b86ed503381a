/** The words in which the page and its Markdown show the ledger. */
import type { CheckKind, Effect } from "../facts/facts.ts";
import type { CheckRun, EffectRun } from "./evidence/ledger.ts";

export const KIND_WORDS: Record<CheckKind, string> = { test: "tests", build: "build", lint: "lint", type: "types" };

const DONE_WORDS: Record<Effect, string> = {
  commit: "committed",
  push: "pushed",
  merge: "merged",
  "pull-request": "opened",
  publish: "published",
  deploy: "deployed",
  payment: "paid",
  message: "sent",
  record: "done",
};
const RESULT_WORDS = {
  pending: "left running",
  "no-match": "no match",
  "ran-nothing": "ran nothing",
  "not-run": "did not run",
  unknown: "result not shown",
};

/** "2 failed, 40 passed", "passed", "pushed". */
export function resultInWords(run: CheckRun | EffectRun): string {
  const { result } = run;
  if (result !== "passed" && result !== "failed") return RESULT_WORDS[result];
  if ("effect" in run) return result === "passed" ? DONE_WORDS[run.effect] : result;
  const { counts } = run;
  if (run.kind !== "test" || !counts?.[result]) return result;
  return (["failed", "passed", "skipped"] as const)
    .flatMap((name) => (counts[name] > 0 ? `${counts[name]} ${name}` : []))
    .join(", ");
}
