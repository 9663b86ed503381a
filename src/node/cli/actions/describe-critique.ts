import type { Critique } from "../../../review/critique.ts";
import { printable } from "../terminal.ts";

export const hasDoubts = ({ reviewer, issues }: Critique): boolean =>
  reviewer === "evidence" && issues.some(({ severity }) => severity === "medium");

export function describeCritique(critique: Critique): string {
  const { reviewer, passed, issues, verdict_reason } = critique;
  const name = reviewer === "evidence" ? "Rule-based review" : `Model review (${reviewer})`;
  const issuesSayIt = hasDoubts(critique) || issues.some((issue) => issue.detail === verdict_reason);
  const outcome = !passed ? "FAILED" : hasDoubts(critique) ? "passed, but is worth a look" : "passed";
  const lines = [`  ${name} ${outcome}. ${issuesSayIt ? "" : verdict_reason}`.trimEnd()];
  for (const { severity, detail, fix_hint, steps = [] } of issues) {
    const where = steps.length > 0 ? ` (step${steps.length > 1 ? "s" : ""} ${steps.join(", ")})` : "";
    lines.push(`    ${severity.padEnd(6)}  ${detail}${where}`);
    if (fix_hint) lines.push(`            Fix: ${fix_hint}`);
  }
  return printable(lines.join("\n"));
}
