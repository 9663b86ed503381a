/** What stays the same in an error from one time to the next. */
import { lastName, unquoted } from "./wording.ts";

/** The shell or the package manager that passes an error on. */
const MESSENGER = /^(?:\(eval\)|[\w/]*sh)(?::\w+)?:(?: line \d+:|\d+:| \d+:)? ?/;
const PATH = /(?<![\w@.~:$-])(?:[\w@.~:$-]*[/\\])+[\w@.*[\]()-]*/g;
const WORD = /[^\s'"`‘’,()]+/g;

/** An HTTP status of failure: it opens the line, follows a word that announces one, or is followed by its name. */
const STATUSES = [
  /(?:^|\b(?:https?(?:\/[\d.]+)?|status|code|error|returned|responded|with|got)\W{1,4})([45]\d\d)(?![\w.]\w)/i,
  /\b([45]\d\d)\W{1,2}(?:Bad|Unauth|Forbidden|Not Found|Conflict|Unproc|Too Many|Internal|Serv|Gateway|Overloaded)/i,
];

export function statusIn(error: string): string | undefined {
  if (!/[45]\d\d/.test(error)) return undefined;
  const spaced = error.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ");
  return STATUSES.map((status) => status.exec(spaced)?.[1]).find(Boolean);
}

/** An error without numbers, ids and paths. With `keepsNames`, a path leaves its last name. */
export function gistOf(error: string, keepsNames: boolean): string {
  const words = error
    .replace(MESSENGER, "")
    .replace(PATH, (path) => (keepsNames ? lastName(path) : "/"))
    .replace(/\b(?=[a-f-]*\d)[\da-f-]{7,}\b|\d+/g, "0")
    .toLowerCase()
    .replace(/[^\p{L}0]+/gu, " ")
    .replace(/s\b/g, "");
  return `${words.trim()}${statusIn(error) ?? ""}`;
}

/** An error without the names that the agent gave the command: a branch, a table, a package. */
export function withoutOperands(error: string, operands: readonly string[]): string {
  const typed = new Set(operands.filter((word) => !word.startsWith("-")).map(unquoted));
  return error.replace(WORD, (word) => (typed.has(word.replace(/[:.]$/, "")) ? "/" : word));
}

/** BSD's and GNU's programs name a short option without its dash: `illegal option -- A`. */
export const wordsIn = (error: string): string[] =>
  error
    .replace(MESSENGER, "")
    .replace(/option -- '?/, "option -")
    .split(/[\s'"`‘’,()]+|: |[:.]$/)
    .filter(Boolean);
