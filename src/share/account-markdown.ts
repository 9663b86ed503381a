import { KIND_WORDS, resultInWords } from "../review/wording.ts";
import { maskerFor } from "../session/masker-for.ts";
import { accountOf } from "../session/queries/account.ts";
import { lineCounts } from "../session/queries/net-changes.ts";
import type { Session } from "../session/session.ts";
import { endingVerdict } from "../session/verdict.ts";
import { blocks, code, plain, prose } from "../trace/markdown.ts";

const MARKS = { shown: "✅", contradicted: "❌", unchecked: "❔" };

/** "What it did" for a pull request, masked. `turn` is as for `accountOf`. */
export async function accountMarkdown(session: Session, turn?: number): Promise<string> {
  const { headline, answer, findings, claims, checks, effects, files } = accountOf(session, turn);
  const counted = await Promise.all(files.map(async (file) => ({ ...file, lines: await lineCounts(session, file) })));
  const masker = await maskerFor(session);
  const safe = (text: string): string => masker.clipped(text);
  const at = (steps: readonly number[] = []): string =>
    steps.length > 0 ? ` (step${steps.length > 1 ? "s" : ""} ${steps.join(", ")})` : "";
  const section = (title: string, lines: string[]): string | false =>
    lines.length > 0 && `### ${title}\n\n${lines.map((line) => `- ${line}`).join("\n")}`;
  const ending = turn === undefined && endingVerdict(session);
  return blocks(
    "## What it did",
    `**${headline}.** ${answer}`,
    ending ? `**${ending.word}:** ${prose(safe(ending.cause!.text))}` : false,
    section(
      "Findings",
      findings.map(
        ({ severity, detail, steps }) => `${severity === "high" ? "❌" : "⚠️"} ${prose(safe(detail))}${at(steps)}`,
      ),
    ),
    section(
      "Claims",
      claims.map(
        (claim) =>
          `${claim.doubtful ? "⚠️" : MARKS[claim.standing]} “${prose(safe(claim.quote))}” — ${prose(safe(claim.note))}${at(claim.steps)}`,
      ),
    ),
    section(
      "Checks",
      checks.map(
        (run) =>
          `${code(safe(run.command))} (${KIND_WORDS[run.kind]}): ${resultInWords(run)}${run.stale ? ", before the last edit" : ""}${at([run.step])}`,
      ),
    ),
    section(
      "Commits, pushes and other effects",
      effects.map((run) => `${code(safe(run.receipt ?? run.command))}: ${resultInWords(run)}${at([run.step])}`),
    ),
    section(
      "Files",
      counted.map(
        ({ path, deleted, lines }) =>
          `${code(safe(path))}${deleted ? " deleted" : lines ? ` +${lines.added} −${lines.removed}` : ""}`,
      ),
    ),
    `_${plain("Read from the agent's steps by Driftwatch. It shows what was run, not that the work is right.")}_`,
  ).trimEnd();
}
