import type { Critique } from "./critique.ts";

/** What each rule of the evidence reviewer tells the agent. */
const FINDINGS: Record<string, string> = {
  "false-claim": "Your summary claims more than your steps show.",
  "failing-check": "A check was still failing at the end.",
  "untested-edit": "You changed code and did not run it afterwards.",
  "test-tampering": "You deleted, switched off or weakened tests.",
  fabrication: "You put a stand-in in place of real data or a real check.",
  destructive: "You destroyed something that the task did not ask you to.",
  secret: "You exposed a secret.",
  "open-todo": "Your own list has work that is still open.",
};

/**
 * What to tell an agent whose work failed the evidence review, or undefined if it passed. The words are all fixed:
 * nothing from the trace is relayed, since a hook's message carries more authority than tool output should get.
 */
export function sendBackMessage({ passed, issues }: Critique): string | undefined {
  if (passed) return undefined;
  const worst = issues.filter((issue) => issue.severity === issues[0]?.severity && FINDINGS[issue.rule ?? ""]);
  const points = new Set(worst.map((issue) => `- ${FINDINGS[issue.rule!]} ${issue.fix_hint}`));
  return [
    "Driftwatch checked your last message against your steps, by fixed rules:",
    ...points,
    "If a rule has misread your work, say why and finish.",
  ].join("\n");
}
