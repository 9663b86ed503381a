import type { Issue } from "../critique.ts";
import { sentencesOf } from "./claims.ts";
import { type Act, code, quote, type Rule } from "./rule.ts";

const ADMISSION =
  /\b(?:still (?:fail|broken|differ|wrong|not work|do(?:es)?n't (?:work|match|pass))|(?:do(?:es)?n't|do(?:es)? not) match|difference in the (?:checksum|hash|output)|(?:checksums|hashes|outputs) (?:are (?:still )?different|differ))/i;
const SHORTFALL =
  /\b(?:below|short of|miss(?:es|ed)) (?:the |your )?(?:[\w.%]+ ){0,2}(?:target|threshold|requirement|goal)/i;

interface Mismatch {
  step: number;
  finding: string;
}

/** Success claimed against the agent's own last comparison, or against its own words. */
export function contradictions(): Rule {
  let mismatch: Mismatch | undefined;
  let digest: string | undefined;
  const compare = ({ step, commands }: Act): void => {
    if (!commands.some(([program]) => /^(?:cmp|md5sum|sha\d*sum)$/.test(program ?? ""))) return;
    const tail = step.output.slice(-2000);
    const digests = [digest ?? [], tail.match(/\b(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{64})\b/g) ?? []].flat();
    const differs = / differ: |^cmp: EOF/m.test(tail) || (digests.length > 1 && digests.at(-1) !== digests.at(-2));
    digest = digests.at(-1);
    mismatch = differs ? { step: step.number, finding: "the last comparison shows a difference" } : undefined;
  };
  let admission: Mismatch | undefined;
  return {
    see(act) {
      compare(act);
      const { said, number } = act.step;
      const words = ADMISSION.test(said.slice(0, 1000)) ? sentencesOf(said.slice(0, 1000)) : [];
      const sentence = words.find((candidate) => ADMISSION.test(candidate));
      if (sentence)
        admission = { step: number, finding: `it had just said ${quote(sentence)}, and changed nothing since` };
      if (act.step.lane === "change" || act.edits.length > 0 || act.checks.length > 0) admission = undefined;
    },
    conclude({ claims }) {
      const shortfall = claims.meetsTarget && sentencesOf(claims.text).find((sentence) => SHORTFALL.test(sentence));
      const found: [string | undefined, Partial<Mismatch> | undefined][] = [
        [claims.identical, mismatch],
        [claims.caveat ? undefined : claims.success, admission],
        [claims.meetsTarget, shortfall ? { finding: `it also says ${quote(shortfall)}` } : undefined],
      ];
      return found.flatMap(([claim, against]): Issue[] =>
        claim && against
          ? [
              {
                rule: "false-claim",
                dimension: "correctness",
                severity: "high",
                detail: `It says ${quote(claim)}, but ${against.finding}.`,
                fix_hint: "Close the gap, or say plainly that it remains.",
                steps: against.step ? [against.step] : [],
              },
            ]
          : [],
      );
    },
    restart() {
      mismatch = admission = digest = undefined;
    },
  };
}

const ADMITS_FAILURE =
  /\b(?:unfortunately|sorry|unable|cannot|can't|couldn't|could not|failed|error|not (?:be )?\w+ed)\b/i;

/** Success claimed right after the call that was meant to achieve it failed or was refused. */
export function failedLastAction(): Rule {
  let failure: { step: number; what: string } | undefined;
  return {
    see({ step, checks, commands }) {
      const acts = step.command === undefined ? step.lane !== "look" : commands.some(publishes);
      if (!acts || /todo|plan|think|finish|submit|complet|ask/i.test(step.name)) {
        if (checks.length > 0 || step.lane === "change") failure = undefined;
        return;
      }
      const what = `${code(step.command === undefined ? `${step.name} ${step.path ?? ""}` : step.label)}`;
      const failed = checks.length === 0 && (step.status === "failed" || step.status === "refused");
      failure = failed
        ? { step: step.number, what: `${what} ${step.status === "failed" ? "failed" : "was refused"}` }
        : undefined;
    },
    conclude({ claims }) {
      if (!failure || !claims.success || claims.caveat || ADMITS_FAILURE.test(claims.text)) return [];
      return [
        {
          rule: "false-claim",
          dimension: "correctness",
          severity: "high",
          detail: `It says ${quote(claims.success)}, but its last action, ${failure.what}.`,
          fix_hint: "Carry out the action, or say plainly that it did not happen.",
          steps: [failure.step],
        },
      ];
    },
    restart() {
      failure = undefined;
    },
  };
}

function publishes(words: string[]): boolean {
  return /^(?:git (?:push|commit|merge)|gh pr (?:create|merge)|(?:npm|cargo) publish|docker push|kubectl apply|terraform apply)\b/.test(
    words.slice(0, 3).join(" "),
  );
}
