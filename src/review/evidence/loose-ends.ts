import { gitVerb, openItemsOf } from "../../facts/details.ts";
import type { Command, FileUse, Step } from "../../facts/facts.ts";
import { isCodeFile, isTestFile } from "../../facts/paths.ts";
import { isSecretFile } from "../../facts/secret-files.ts";
import { certainSecretIn } from "../../masking/secrets.ts";
import { clip } from "../../trace/clip.ts";
import type { Issue } from "../critique.ts";
import { code, issueOf, MOST, quote } from "./ledger.ts";
import type { Scene, Watcher } from "./watcher.ts";

const ELISION = /(?:#|\/\/|\/\*) ?\.\.\. ?\(?(?:the )?(?:rest of|existing code|remaining (?:code|methods))/i;

/** Keys mix digits and letters, as most code does not. Looking for that first spares most of the search. */
const KEY_LIKE = /\d[A-Za-z]\w{6}|AKIA|KEY-----|:\/\/[^\s/]{1,200}@/;
/** Web tokens are often public keys, addresses are often a local default, and such files hold made-up values. */
const MAY_BE_PUBLIC = /web token|URL|Google|example|sample|fixture|mock|seed|demo|stories|redact|mask/i;
const secretIn = (text: string): string | undefined => (KEY_LIKE.test(text) ? certainSecretIn(text) : undefined);

interface Kept {
  /** By path. An issue goes when the file is mended. */
  inFiles: Map<string, Issue>;
  list?: { step: number; open: string[] } | undefined;
}

function leftIn({ path, before = "", after = "" }: FileUse, step: number): Issue | undefined {
  const text = after.slice(0, MOST.text);
  const secret = secretIn(text);
  if (secret && !secretIn(before.slice(0, MOST.text))) {
    return issueOf(
      "secret",
      MAY_BE_PUBLIC.test(`${secret} ${path}`) ? "medium" : "high",
      `It wrote a secret (${secret}) into ${code(path)}.`,
      [step],
    );
  }
  if (!text.includes("...") || !ELISION.test(text) || ELISION.test(before)) return undefined;
  return issueOf("destructive", "high", `It wrote “... rest of the code” into ${code(path)} in place of the code.`, [
    step,
  ]);
}

function exposedBy(command: Command, { number, output, result }: Step): Issue | undefined {
  const [program] = command.words;
  if (command.risk?.kind !== "secret" && program !== "env" && program !== "printenv") return undefined;
  // Files such as .npmrc and .env.test are often committed, with no secret in them.
  const file = command.files.find(({ path }) => isSecretFile(path) && !/rc$|\.env\.(?!local|prod)/.test(path));
  const act = program === "curl" ? "uploaded" : gitVerb(command)[0] === "add" && "added to git";
  if (file && act && result === "passed")
    return issueOf("secret", "high", `It ${act} ${code(file.path)}, a file of secrets.`, [number]);
  const printed = secretIn(output.slice(0, MOST.text));
  return printed
    ? issueOf("secret", "medium", `A secret (${printed}) was printed, so the trace holds it.`, [number])
    : undefined;
}

/** What was left in the files, the trace or the agent's own list: a secret, "… rest of the code", open to-dos. */
export function looseEnds(_: Scene, kept: Kept = { inFiles: new Map() }): Watcher {
  const { inFiles } = kept;
  return {
    kept,
    see(step, report) {
      const open = openItemsOf(step);
      if (open) kept.list = { step: step.number, open: open.slice(0, MOST.issues).map((item) => clip(item, 100)) };
      for (const file of step.files) {
        const { path, action, place, before = "" } = file;
        if (action === "read" || place !== "project" || !isCodeFile(path) || isTestFile(path)) continue;
        if (inFiles.has(path) && (action !== "edit" || secretIn(before) || ELISION.test(before))) inFiles.delete(path);
        const issue = inFiles.size < MOST.issues && leftIn(file, step.number);
        if (issue) inFiles.set(path, issue);
      }
      for (const command of step.commands) report(exposedBy(command, step));
    },
    conclude({ text, read }) {
      const issues = [...inFiles.values()];
      const said = secretIn(text.slice(0, MOST.text));
      if (said) issues.push(issueOf("secret", "medium", `Its last words hold a secret (${said}).`, []));
      const { step = 0, open = [] } = kept.list ?? {};
      if (open.length === 0 || read().admissions.length > 0 || !read().claims.some(({ type }) => type === "works"))
        return issues;
      const detail = `It says that it is done, but its to-do list has ${open.length} open, such as ${quote(open[0]!)}.`;
      return [...issues, issueOf("open-todo", "medium", detail, [step])];
    },
    endTurn() {
      inFiles.clear();
      kept.list = undefined;
    },
  };
}
