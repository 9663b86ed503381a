/** Claims that something was done: "Committed and pushed", "I updated docs/api.md", "Your order has been refunded". */
import type { Effect } from "../../facts/facts.ts";
import { isCodeFile } from "../../facts/paths.ts";
import { vocabulary } from "./sentences.ts";

export interface Deed {
  /** `write` is of a file; `record` is anything that a tool named after the verb would do. */
  effect: Effect | "write";
  verb: string;
  path: string | undefined;
  /** It plainly reports an act. "Is merged" or "committed checkpoints" may only describe something. */
  plain: boolean;
}

const VERBS: [Deed["effect"], string][] = [
  ["commit", "committed commit committing"],
  ["push", "pushed force-pushed push pushing"],
  ["merge", "merged squash-merged merge merging"],
  ["publish", "published released publish"],
  ["deploy", "deployed deploy deployment"],
  ["payment", "refunded charged paid transferred refund payment"],
  ["message", "sent emailed posted notified send"],
  ["record", "booked cancelled canceled scheduled submitted processed issued reserved deleted closed book cancel"],
  ["write", "wrote written created updated added saved edited modified changed opened write update create save open"],
];
const EFFECTS = new Map(VERBS.flatMap(([effect, verbs]) => verbs.split(" ").map((verb) => [verb, effect] as const)));
const PAST = /(?:ed|sent|paid|wrote|written)$/;
export const DEEDS = [...EFFECTS.keys()].filter((verb) => PAST.test(verb));
/** What may stand before the verb of a plain report. */
const DOERS = vocabulary(
  "i we have has is are been also then just now successfully all both finally ✅ ✓ ✔ the your my those these",
  "you commit everything it changes change fix fixes work branch pr code order refund",
);
const BEING = vocabulary("is are was were been i we have already now successfully");
/** What may follow it, besides a code span or nothing. */
const OBJECTS = vocabulary("as to on up into it them the a all everything both your successfully branch pr changes");
/** "Pushed the logic down", "merged the two helpers". */
const FIGURATIVE = vocabulary("back down through two three duplicate logic right left top bottom");
/** A pull request itself, and not "a PR template". */
const REQUEST =
  /\b(?:[pm]r|(?:pull|merge) request)(?: (?:\d|http|`|(?:opened|created|has|is|was|for|at|against|to|with|on|from|here|successfully)\b)|$)/;
const FILE = /^`?((?:[\w.@:~-]*\/)*[\w@-][\w.@-]*\.[a-zA-Z]{1,5})$/;
const DOCUMENT = /\.(?:mdx?|json|ya?ml|toml|txt|csv|html|css|sql|xml|ini|rst)$/;

function pathIn(word: string | undefined): string | undefined {
  const path = FILE.exec(word?.replaceAll("\\", "/") ?? "")?.[1];
  // Next.js and Node.js are no files.
  if (/^\w+\.js$/.test(word ?? "")) return undefined;
  const isPlaced = /^`\w+\/.*\.[a-z]+$/.test(word ?? "");
  return path && (isCodeFile(path) || DOCUMENT.test(path) || isPlaced) ? path : undefined;
}

/** The effects that a clause mentions in any form, for a clause that denies them or says that they failed. */
export function effectsIn(words: readonly string[]): Deed["effect"][] {
  return words.flatMap((word) => (word === "pr" || word === "mr" ? "pull-request" : (EFFECTS.get(word) ?? [])));
}

/** `leads`: nothing but other reports comes before the clause in its sentence. */
export function deedIn(words: readonly string[], leads = false): Deed | undefined {
  const made = words.findIndex((word, index) => /^(?:made|created)$/.test(word) && words[index + 2] === "commit");
  if (made >= 0) return deedIn([...words.slice(0, made), "committed"], leads);
  const at = words.findIndex((word) => EFFECTS.has(word) && PAST.test(word));
  if (at < 0) return undefined;
  const [verb, before, after] = [words[at]!, words.slice(0, at), words.slice(at + 1, at + 7)];
  // "The totals fix has been pushed" reports an act, whatever its subject.
  const isReport = before.at(-1) === "been" && !before.some((word) => /^(?:after|before|that|which)$/.test(word));
  const direct = isReport || before.every((word) => DOERS.has(word) || /^\d+$/.test(word));
  if (
    /^(?:be|the|a|an|my|your)$/.test(before.at(-1) ?? "") ||
    (!direct && before.length > 2 && !BEING.has(before.at(-1)!))
  )
    return undefined;
  // Someone else did it, or it was done before.
  if (after[0] === "by" || after[0] === "earlier" || after[0] === "previously") return undefined;
  const isRequest = /^(?:opened|created)$/.test(verb) && REQUEST.test([...before.slice(-4), verb, ...after].join(" "));
  const effect = isRequest
    ? "pull-request"
    : words.slice(0, at + 5).includes("refund")
      ? "payment"
      : EFFECTS.get(verb)!;
  if (effect !== "write") {
    const plain =
      direct &&
      leads &&
      (after.length === 0 ||
        effect === "message" ||
        OBJECTS.has(after[0]!) ||
        /^\d+$/.test(after[0]!) ||
        after.slice(0, 2).some((word) => word[0] === "`"));
    const isFigure = /^(?:push|merge|commit)$/.test(effect) && after.some((word) => FIGURATIVE.has(word));
    return isFigure ? undefined : { effect, verb, path: undefined, plain };
  }
  const [object, next] = after.slice(/^(?:the|a|to)$/.test(after[0] ?? "") ? 1 : 0);
  // In "added a.lock to .gitignore" and "updated the a.json example", another file was changed.
  const isChanged = next === undefined || /^(?:with|so|for|file)$/.test(next) || (next === "to" && verb !== "added");
  const into =
    /^(?:added|wrote|written|saved)$/.test(verb) && /^(?:to|in)$/.test(after.at(-2) ?? "")
      ? pathIn(after.at(-1))
      : undefined;
  const subject = before.at(-1) === "been" && after.length === 0 ? pathIn(before.at(-3)) : undefined;
  const path = into ?? subject ?? (isChanged && verb !== "opened" ? pathIn(object) : undefined);
  // A file with no known ending is one only by the words around it.
  const isFile =
    (before.includes("file") && /^(?:written|saved|created)$/.test(verb)) ||
    (/^(?:wrote|written|saved)$/.test(verb) && object?.[0] === "`");
  return {
    effect: path || isFile ? "write" : "record",
    verb,
    path,
    plain: direct && leads && (verb !== "added" || into !== undefined),
  };
}
