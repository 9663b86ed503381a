import type { ChangedFile } from "../../review/evidence/ledger.ts";
import type { Session } from "../session.ts";
import { type ChangeLine, replacement } from "./changes.ts";
import { readStep } from "./text.ts";

interface Hunk {
  before: string;
  after: string;
}

/**
 * What a file's edits come to. A trace holds replacements and not the file, so an edit is folded into an earlier one
 * where their texts overlap whole. A file that was written counts as new.
 */
export async function netChanges(
  session: Session,
  { path, steps }: Pick<ChangedFile, "path" | "steps">,
): Promise<ChangeLine[]> {
  let hunks: Hunk[] = [];
  for (const number of steps.toSorted((a, b) => a - b)) {
    for (const { path: other, action, before = "", after } of (await readStep(session, number)).files) {
      if (other !== path || action === "read" || after === undefined) continue;
      if (action === "write") hunks = [];
      const outer = before === "" ? undefined : hunks.find((hunk) => hunk.after.includes(before));
      const inner = hunks.find((hunk) => hunk.after !== "" && before.includes(hunk.after));
      if (outer) outer.after = outer.after.replace(before, () => after);
      else if (inner) Object.assign(inner, { before: before.replace(inner.after, () => inner.before), after });
      else hunks.push({ before, after });
    }
  }
  return hunks
    .filter(({ before, after }) => before !== after)
    .flatMap((hunk, at): ChangeLine[] => [
      ...(at > 0 ? [{ kind: "heading", text: "…" } as const] : []),
      ...replacement(hunk),
    ]);
}

export interface LineCounts {
  added: number;
  removed: number;
}

/** Counting reads the edits again, so a file with more of them is only said to have changed. */
const MOST_EDITS_COUNTED = 200;

/** Undefined where the calls do not spell the change out. */
export async function lineCounts(session: Session, file: ChangedFile): Promise<LineCounts | undefined> {
  if (file.deleted || file.steps.length > MOST_EDITS_COUNTED) return undefined;
  const changes = await netChanges(session, file);
  const count = (wanted: ChangeLine["kind"]): number => changes.filter(({ kind }) => kind === wanted).length;
  const [added, removed] = [count("added"), count("removed")];
  return added + removed > 0 ? { added, removed } : undefined;
}
