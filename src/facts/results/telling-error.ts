import { readPart, type Sign } from "./report.ts";

const LONGEST_COMPLAINT = 400;
const FIRST_WORDS = /^(?![Ww]arning|Exit code \d+$|<\/?(?:returncode|output)>)[ \t]*(\S.{0,240})/m;
const TROUBLED_LINE = /^.{0,120}\b(?:fail(?:ed|ure)?|error|invalid|unable|cannot|could not|denied|refused)\b.{0,120}/im;

/** The line that best says why a step failed. One about a single fault says more than a summary of them all. */
export function tellingError(error: string | undefined, signs: readonly Sign[], output: string): string | undefined {
  const failures = signs.filter(({ says }) => says === "failed");
  if (error !== undefined && !failures.some(({ sums, line }) => sums && line === error)) return error;
  return failures.find(({ sums }) => !sums)?.line ?? error ?? failures[0]?.line ?? complaintIn(output);
}

/** For a failure in words that no table knows: an opening like "gh: …", a line about trouble, or a short answer. */
function complaintIn(output: string): string | undefined {
  const first = FIRST_WORDS.exec(output.slice(0, LONGEST_COMPLAINT))?.[1]?.trim();
  if (/^[\w-]+: /.test(first ?? "")) return first;
  return TROUBLED_LINE.exec(readPart(output))?.[0].trim() ?? (output.length <= LONGEST_COMPLAINT ? first : undefined);
}
