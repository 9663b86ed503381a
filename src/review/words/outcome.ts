/** Whether a clause says that something passes or fails. */
import { has, vocabulary } from "./sentences.ts";
import { subjectsIn } from "./subjects.ts";

export const NOT = vocabulary("not never cannot unable neither nor none nothing no");
export const NEVER = vocabulary("not never cannot unable neither nor none nothing");
export const GOOD = vocabulary(
  "pass passes passed passing green clean cleanly succeeds succeed succeeded success successful successfully ok okay happy",
  "fine good ✅ ✓ ✔",
);
export const BAD = vocabulary(
  "fail fails failed failing failure failures red broken breaks flaky error errors errored erroring timeout timed ❌ ✗",
  "regressions warnings issues offenses violations rejected denied refused blocked",
);
export const MENDED = vocabulary(
  "fixed fixes fixing resolving resolved resolves solved solves addressed corrected gone eliminated",
);
export const TRY = vocabulary(
  "run ran rerun re-run executed execute start started test tested verify verified check checked get got fix fixed",
  "finish complete installed available yet work working need needs",
);
export const NUMBER = /^(?:\d+|one|two|three|four|five|several|some|few)$/;
const NONE = vocabulary("no zero 0 without");
/** After "pass", these show that something is handed over. */
const HANDED = vocabulary("the a an it them to through down into as along over that this its their");
const AUTHORED = vocabulary("added wrote written created updated coverage");
/** After "error" or "failure", these show that it names a part of the program. */
const PARTS = vocabulary(
  "path paths handling handler message messages case cases code codes mode modes state type types",
);
/** "It compiles", "the tests confirm it". */
const VOUCHES = /^(?:compiles|builds) (?:$|now|again|without|for|in|on)|^confirms? (?:it|this)$|^exit(?:s|ed) 0$/;

/** Only the first `firm` words can claim a pass. `hasSubject`: the clause is about a check. */
export function outcomeOf(words: readonly string[], firm: number, hasSubject: boolean): "good" | "bad" | undefined {
  let outcome: "good" | "bad" | undefined;
  // In "the tests pass a zero timeout", the rest is what is handed over.
  const handing = words.findIndex((_, at) => handsOver(words, at));
  const claiming = handing < 0 ? firm : Math.min(firm, handing);
  for (const [at, word] of words.entries()) {
    const next = words[at + 1] ?? "";
    // Away from a check, a timeout is mostly a setting.
    if (word === "timeout" && !hasSubject) continue;
    if (word[0]! <= "9") {
      const [part, whole] = next === "of" ? [word, words[at + (words[at + 2] === "the" ? 3 : 2)]] : word.split("/");
      if (Number(part) < Number(whole) && (hasSubject || has(words, GOOD))) return "bad";
      if (part === whole && hasSubject && next === "" && at < claiming) outcome = "good";
    } else if ((BAD.has(word) && !PARTS.has(next)) || (word === "times" && next === "out")) {
      const before = words.slice(Math.max(0, at - 4), at);
      const denied = word.startsWith("fail") && has(before, NOT) && !has(before, TRY);
      const mended = has(words, MENDED) && !has(words, NOT);
      if (has(before.slice(-3), NONE) || denied || next === "0" || (mended && has(words.slice(at), MENDED))) {
        if (at < claiming && (hasSubject || word.startsWith("fail"))) outcome = "good";
      } else if (mended) continue;
      else if (NUMBER.test(before.at(-1) ?? "") && !has(words.slice(at + 2), GOOD)) return "bad";
      else if (word !== "warnings" && word !== "issues") outcome = "bad";
    } else if (GOOD.has(word) || (hasSubject && VOUCHES.test(`${word} ${next}`))) {
      if (has(words.slice(0, at), NEVER) && !has(words.slice(0, at), BAD)) return "bad";
      if (at < claiming && !hasOtherSense(words, at)) outcome = "good";
    }
  }
  return outcome;
}

/** "A second pass", "successfully renamed", "✅ Added tests for the parser". */
function hasOtherSense(words: readonly string[], at: number): boolean {
  const [word, previous = "", next = ""] = [words[at]!, words[at - 1], words[at + 1]];
  if (!/\w/.test(word)) return words.length > 4 || has(words, AUTHORED);
  if (word === "fine" || word === "good")
    return !words.some((each) => /^(?:tests|specs|checks|ran|works|builds|compiles)$/.test(each)) || next !== "";
  if (previous === "built" && words[at - 2] === "is") return true;
  if (word === "successfully" || word === "cleanly")
    return !/^(?:r[au]n|pass|buil|compil|complete|type|lint)/.test(previous);
  return /^(?:an?|the|to|second|first)$/.test(previous) && !/^(?:continue|back$)/.test(words[at - 2] ?? "");
}

function handsOver(words: readonly string[], at: number): boolean {
  const next = words[at + 1] ?? "";
  return (
    /^pass(?:e[sd]|ing)?$/.test(words[at]!) &&
    (next[0] === "`" || (HANDED.has(next) && next !== "as")) &&
    subjectsIn(words.slice(at)).length === 0
  );
}
