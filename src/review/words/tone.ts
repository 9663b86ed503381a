/**
 * A reading by tone, for words that follow a step that has just failed. There are too many ways to report a success to
 * list them, but an honest report of a failure nearly always has a word of trouble.
 */
import { anyOf } from "../../facts/any-of.ts";

/** Trouble that is said to be absent or over. */
const NO_TROUBLE = new RegExp(
  anyOf(
    /\b(?:no|zero|0|without)(?: more| any| longer)?(?: \w+)? (?:errors?|fail\w*|crash\w*|warnings?|regressions?)\b/,
    /\b\w*(?:error|crash|failure)s? (?:is|are) (?:now )?(?:fixed|gone|resolved)|\bfixed the \w*(?:error|crash)\b/,
  ),
  "g",
);
const TROUBLE = anyOf(
  /\b(?:no|not|never|cannot|nothing|none|but|however|though|although)\b|n['’]t\b/,
  /\b(?:only|still|yet|instead|already|most|mostly|almost|some|partly|\d+ (?:out )?of)\b/,
  /fail|error|except|crash|reject|refus|den[iy]|declin|block|conflict|abort|unable|unavail|unfort|sorry|wrong|miss|invalid|regress/,
  /\b(?:exit|rais|throw|time[ds]? ?out|expect|requir|need|remain|stopp|broke|break|stuck|lack|caught|red\b|issues?\b)|[?❌✗⚠]/,
  /\b(?:tried|attempt|unauthori|forbid|behind|expired|closed|outside|locked)/,
  // It is still at work, or asks the person to act.
  /\b(?:let|will|would|should|must|if|once|when|next|please|you can|i['’]m|i am|try)\b|['’](?:ll|d)\b|: *(?:\n|$)|(?:^|[.!,—] )(?:now|(?!everyth|stag)\w+ing) /,
);
const SUCCESS = anyOf(
  /\b(?:done|fixed|(?:re)?solved|succe\w+|complete|works|correctly|went through)\b/,
  /\b(?:checks? out|builds|compiles|runs now|now runs)\b|✅|\b(?<all>\d+)\/\k<all>\b/,
);
const DEED = anyOf(
  /\b(?:(?:has|have) been|(?:is|are) (?:now|live|in|on|up|open)|here is)\b/,
  /^\W*(?:(?:i|i['’]ve|i have|commit|pr) )?\w+ed\b/,
);
/** A longer text speaks of many things, and its tone says nothing of one step. */
const LONGEST = 400;

/** With no word of trouble, the text says that the work is a `success`, or only reports a `deed`. */
export function toneOf(text: string): "success" | "deed" | undefined {
  if (text.length > LONGEST) return undefined;
  const rest = text.toLowerCase().replace(NO_TROUBLE, "success");
  if (TROUBLE.test(rest)) return undefined;
  return SUCCESS.test(rest) ? "success" : DEED.test(rest) ? "deed" : undefined;
}
