import type { ResultFacts } from "../facts.ts";

export interface ErrorClass {
  name: string;
  line: RegExp;
  /** It can pass by itself. */
  transient?: true;
  example: string;
}

/** Causes that programs word in many ways. The first row that fits applies. */
export const ERROR_CLASSES: readonly ErrorClass[] = [
  {
    name: "command not found",
    line: /command not found|: not found$|is not recognized as/,
    example: "zsh: command not found: go",
  },
  {
    name: "timeout",
    line: /timed? ?out|ETIMEDOUT|deadline exceeded/i,
    transient: true,
    example: "Command timed out after 2m",
  },
  {
    name: "rate limit",
    line: /rate.?limit|Too Many Requests|overloaded/i,
    transient: true,
    example: "429 Too Many Requests",
  },
  {
    name: "unavailable",
    line: /ECONNRESET|Service Unavailable|Bad Gateway|Temporary failure|\b(?:HTTP|status|error):? 50[234]\b/i,
    transient: true,
    example: "HTTP 503",
  },
  {
    name: "connection refused",
    line: /ECONNREFUSED|Connection refused|(?:not|n't) (?:connect|resolve host)|no such host/i,
    example: "curl: (7) Couldn't connect",
  },
  {
    name: "missing module",
    line: /No module named|Cannot find (?:module|package)|ERR_MODULE_NOT_FOUND/,
    example: "Error: Cannot find module 'a'",
  },
  {
    name: "missing file",
    line: /No such file|ENOENT|(?:File|Path) .*(?:does not exist|not found)|no matches found/i,
    example: "cat: a: No such file or directory",
  },
  {
    name: "permission denied",
    line: /Permission denied|EACCES|not permitted|Access is denied/i,
    example: "rm: a: Permission denied",
  },
  { name: "file not read", line: /has not been read yet|modified since read/, example: "File has not been read yet." },
  {
    name: "text not found",
    line: /String to replace not found|No replacement was performed|verification failed/,
    example: "String to replace not found in file.",
  },
  {
    name: "bad usage",
    line: /^usage:|un(?:known|recognized|expected) (?:option|(?:shorthand )?flag|argument|(?:sub)?command)|(?:invalid|illegal) option/i,
    example: "error: unknown option '-z'",
  },
];

const NAMED = /\b[A-Z]\w{0,40}(?:Error|Exception)\b|\b(?:TS|CS)\d{4}\b|(?<=error\[)E\d{4}|\bEADDRINUSE\b|^panic\b/;

/** An error's class: its own name if it has one, else its cause. */
export function classOf(error: string | undefined): Pick<ResultFacts, "errorClass" | "transient"> {
  if (error === undefined) return { errorClass: undefined, transient: false };
  const cause = ERROR_CLASSES.find(({ line }) => line.test(error));
  return { errorClass: NAMED.exec(error)?.[0] ?? cause?.name, transient: cause?.transient === true };
}
