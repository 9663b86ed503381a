/** One program and its arguments within a shell command line. */
export interface SimpleCommand {
  /** Unquoted, starting at the program's base name: assignments and wrappers such as `sudo` are dropped. */
  words: string[];
  /** Files that its output is redirected to. */
  writes: string[];
  /** The operator that follows it; a new line counts as `;`. */
  next: string;
}

/**
 * A here-document's opening, a redirection, an operator, a comment, or a word with its quotes. A quote that is never
 * closed runs to the end, which keeps the scan linear.
 */
const TOKEN =
  /<<(?!<)-?[ \t]*\\?['"]?([\w.-]+)['"]?|(\d?>&[\d-]|&>>?|\d?>[>|]?|<+)|(&&|\|\||\|&?|\$\(|[;&\n()`])|#.*|\\\r?\n|((?:[^\s'"\\;&|<>()`$]+|\$(?!\()|\\[^\r\n]|'[^']*'?|"[^"\\]*(?:\\[\s\S][^"\\]*)*"?)+)/g;
const QUOTING = /'([^']*)'?|"([^"\\]*(?:\\[\s\S][^"\\]*)*)"?|\\(.)/g;
const ASSIGNMENT = /^\w+=/;
const SHELL = /^(?:ba|z|da)?sh$/;
/** Words that run the rest of the line, each with its options that take a value. */
const WRAPPERS = new Map<string, readonly string[]>([
  ...["if", "then", "else", "elif", "while", "until", "do", "{", "time", "nohup", "exec", "command", "bunx"].map(
    (word): [string, string[]] => [word, []],
  ),
  ["sudo", ["-u", "-g"]],
  ["env", ["-u", "-C"]],
  ["nice", ["-n"]],
  ["npx", ["-p"]],
  ["timeout", ["-s", "-k"]],
  ["xargs", ["-I", "-n", "-P", "-d", "-L"]],
]);
const GIT_OPTIONS_WITH_VALUE = ["-C", "-c", "--git-dir", "--work-tree"];
/** Commands that record or send work, and leave the files as they were tested. */
export const RECORDS_WORK = /^git (?:add|commit|tag|push|branch|checkout -b|switch -c)\b/;
/** `sh -c "sh -c …"` is followed this deep. */
const DEEPEST_NESTING = 3;

/**
 * Splits a command line into the programs that it runs, so that `git push` in a commit message, a comment or a
 * here-document is not taken for a push. Variables and aliases are not expanded.
 */
export function simpleCommands(line: string, depth = 0): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  let words: string[] = [];
  let writes: string[] = [];
  let redirection: string | undefined;
  let documentEnds: string[] = [];
  const finish = (next: string): void => {
    const own = withoutWrappers(words);
    const script = SHELL.test(own[0] ?? "") ? own.findIndex((word) => /^-[a-z]*c$/.test(word)) + 1 : 0;
    const found = script > 0 && depth < DEEPEST_NESTING ? simpleCommands(own[script] ?? "", depth + 1) : [];
    if (found.length === 0 && own.length + writes.length > 0) found.push({ words: own, writes, next });
    for (const command of found) commands.push(command);
    // After `)` the next operator is the one that counts; a line break after `&&` or `|` only continues the line.
    const last = commands.at(-1);
    if (last && (found.length > 0 || last.next === ")")) last.next = next;
    words = [];
    writes = [];
  };

  const tokens = new RegExp(TOKEN);
  for (let token = tokens.exec(line); token; token = tokens.exec(line)) {
    const [, documentEnd, redirect, operator, word] = token;
    if (documentEnd) documentEnds.push(documentEnd);
    else if (redirect) redirection = /&[\d-]/.test(redirect) ? undefined : redirect;
    else if (word) {
      const text = /['"\\]/.test(word) ? word.replace(QUOTING, "$1$2$3") : word;
      if (redirection === undefined) words.push(text);
      else if (redirection.includes(">") && !text.startsWith("/dev/std") && text !== "/dev/null") writes.push(text);
      redirection = undefined;
    } else if (operator === "\n") {
      finish(";");
      for (const end of documentEnds) tokens.lastIndex = afterDocument(line, tokens.lastIndex, end);
      documentEnds = [];
    } else if (operator) finish(operator);
  }
  finish(";");
  return commands;
}

function afterDocument(line: string, start: number, end: string): number {
  for (let at = start; at < line.length; ) {
    const next = line.indexOf("\n", at) + 1 || line.length;
    if (line.slice(at, next).trim() === end) return next;
    at = next;
  }
  return line.length;
}

function withoutWrappers(words: string[]): string[] {
  let start = 0;
  for (let word = words[0]; word !== undefined; word = words[start]) {
    const options = WRAPPERS.get(word);
    if (options) start = afterOptions(words, start + 1, options) + (word === "timeout" ? 1 : 0);
    else if (ASSIGNMENT.test(word)) start++;
    else {
      const program = word.slice(word.lastIndexOf("/") + 1);
      const rest = program === "git" ? afterOptions(words, start + 1, GIT_OPTIONS_WITH_VALUE) : start + 1;
      return [program, ...words.slice(rest)];
    }
  }
  return [];
}

function afterOptions(words: string[], start: number, withValue: readonly string[]): number {
  let at = start;
  while (words[at]?.startsWith("-")) at += withValue.includes(words[at]!) ? 2 : 1;
  return at;
}
