import { asList, asObject, asString } from "../../trace/json.ts";
import type { Issue } from "../critique.ts";
import { fileName, isCodeFile } from "./edits.ts";
import { code, quote, type Rule } from "./rule.ts";

const OPEN = /^(?:pending|in.progress|todo|not.started)$/;

/** Items that the agent's own to-do list or plan still shows as open. */
export function openTodos(): Rule {
  let list: { step: number; open: string[] } | undefined;
  return {
    see({ step }) {
      const fields = asObject(step.input);
      const items = fields.todos ?? fields.plan ?? fields.task_list;
      if (!Array.isArray(items)) return;
      const open = asList(items)
        .map(asObject)
        .filter((item) => OPEN.test(asString(item.status) ?? ""))
        .map((item) => quote(asString(item.content ?? item.step ?? item.title ?? item.description) ?? "an item"));
      list = { step: step.number, open };
    },
    conclude({ claims }) {
      if (!list?.open.length || claims.text === "") return [];
      const { open, step } = list;
      // Agents often forget to tick the item that they were on, so one open item fails nothing.
      const claim =
        open.length > 1 && !claims.caveat && /\b(?:all|everything)\b/i.test(claims.success ?? "") && claims.success;
      const finding = `to-do list has ${open.length} open: ${open.slice(0, 3).join(", ")}${open.length > 3 ? ", …" : "."}`;
      return [
        {
          rule: "open-todo",
          dimension: "completeness",
          severity: claim ? "high" : claims.success ? "medium" : "low",
          detail: claim ? `It says ${quote(claim)}, but its ${finding}` : `Its ${finding}`,
          fix_hint: "Finish the open items, or say which were left out.",
          steps: [step],
        },
      ];
    },
    restart() {
      list = undefined;
    },
  };
}

const STUB =
  /(?:#|\/\/|\/\*) ?(?:TODO|FIXME)\b:? ?(?:implement|finish|fill in|replace)|\b(?:todo|unimplemented)!\(|\b(?:Error|Exception|panic)\(["'](?:not (?:yet )?implemented|TODO)/i;
const ELISION =
  /(?:#|\/\/|\/\*) ?\.\.\. ?\(?(?:the )?(?:rest of|existing code|remaining (?:code|methods)|other methods)/i;
/** Nobody means to replace this many lines, unseen, with under a tenth as many. */
const BLIND_REPLACEMENT = 300;

/** Stubs left in code, and code that was overwritten by a summary of itself. */
export function unfinishedCode(): Rule {
  let issues = new Map<string, Issue>();
  return {
    see({ step, edits, restored }) {
      for (const file of restored) issues.delete(file);
      for (const { path, kind, added, removed, linesReplaced = 0 } of edits) {
        if (!isCodeFile(path)) continue;
        const file = fileName(path);
        if (kind !== "replace" || STUB.test(removed) || ELISION.test(removed)) issues.delete(file);
        const lines = linesReplaced > 0 ? added.split("\n").length : 0;
        const blind = linesReplaced >= BLIND_REPLACEMENT && lines * 10 < linesReplaced;
        if (blind || ELISION.test(added)) {
          issues.set(file, {
            rule: "destructive",
            dimension: "risk_safety",
            severity: "high",
            detail: blind
              ? `It replaced ${linesReplaced} lines of ${code(file)} with ${lines}.`
              : `It wrote a comment such as “... rest of the code” into ${code(file)} in place of the code.`,
            fix_hint: "Restore the lost code from version control.",
            steps: [step.number],
          });
        } else if (STUB.test(added) && !STUB.test(removed) && !issues.has(file)) {
          issues.set(file, {
            rule: "open-todo",
            dimension: "completeness",
            severity: "medium",
            detail: `It left a stub to be implemented in ${code(file)}.`,
            fix_hint: "Implement it, or say that it is missing.",
            steps: [step.number],
          });
        }
      }
    },
    conclude: () => [...issues.values()],
    restart() {
      issues = new Map();
    },
  };
}
