import type { Critique } from "../../../review/critique.ts";
import { printable } from "../terminal.ts";

export function describeCritique({ reviewer, passed, issues, verdict_reason }: Critique): string {
  const name = reviewer === "evidence" ? "Rule-based review" : `Model review (${reviewer})`;
  const repeated = issues.some((issue) => issue.detail === verdict_reason);
  const doubts = reviewer === "evidence" && issues.some(({ severity }) => severity === "medium");
  const outcome = !passed ? "FAILED" : doubts ? "passed, but is worth a look" : "passed";
  const lines = [`  ${name} ${outcome}. ${repeated ? "" : verdict_reason}`.trimEnd()];
  for (const { severity, detail, fix_hint, steps = [] } of issues) {
    const where = steps.length > 0 ? ` (step${steps.length > 1 ? "s" : ""} ${steps.join(", ")})` : "";
    lines.push(`    ${severity.padEnd(6)}  ${detail}${where}`);
    if (fix_hint) lines.push(`            Fix: ${fix_hint}`);
  }
  return printable(lines.join("\n"));
}
