import type { Command, Flow, Premise } from "../facts.ts";

/** What is known to hold at a point of a line. Null is a point that cannot be reached. */
export type Path = Premise | undefined | null;

/** The paths on which a piece of a line ends with exit code 0, and with any other. */
export interface Exits {
  passed: Path;
  failed: Path;
}

/** What holds on both paths: their common tail. */
export function either(first: Path, second: Path): Path {
  if (first === null || second === null) return first === null ? second : first;
  let [a, b] = [first, second];
  while (a && b && a !== b) {
    if (a.command >= b.command) a = a.earlier;
    else b = b.earlier;
  }
  return a === b ? a : undefined;
}

export const afterwards = ({ passed, failed }: Exits): Path => either(passed, failed);

export function exitsOf(command: number, earlier: Path): Exits {
  if (earlier === null) return { passed: null, failed: null };
  return { passed: { command, passed: true, earlier }, failed: { command, passed: false, earlier } };
}

export function newFlow(given: Premise | undefined, decides: boolean): Flow {
  return {
    given,
    fallbackFrom: undefined,
    vouched: false,
    decides,
    background: false,
    nested: false,
    shown: "all",
    cutAfter: undefined,
  };
}

/** The flow of a call that is one command. */
export function soleFlow(): Flow {
  const flow = newFlow(undefined, true);
  flow.vouched = true;
  return flow;
}

const KEEPS_ALL = new Set(["tee", "cat", "sort", "uniq", "less", "tr", "cut", "nl", "Out-String", "Tee-Object"]);
const DEFAULT_LINES = 10;

/** The number of lines that `head` lets through. A count of bytes may cut anywhere. */
function linesKept(words: readonly string[]): number {
  if (words.includes("-c")) return 0;
  const count = words.find((word) => /^(?:-n?|--lines=)?\d+$/.test(word));
  return count === undefined ? DEFAULT_LINES : Number(count.replace(/\D+/, ""));
}

/** Notes that the output of some commands goes through another. */
export function pipeInto(sources: readonly Command[], sink: Command): void {
  const { words } = sink;
  // Keeping the output of a check is no change to the work.
  if (words[0] === "tee" && sources.some(({ check }) => check)) {
    for (const file of sink.files) file.place = "scratch";
    sink.lane = "other";
  }
  // A line of code that only reads what is piped into it is a filter.
  if (sink.lane === "check" && !sink.check && (words[1] === "-c" || words[1] === "-e")) sink.lane = "look";
  if (KEEPS_ALL.has(words[0]!)) return;
  for (const { flow } of sources) {
    if (flow.shown === "none") continue;
    if (words[0] === "head" || words.includes("-First")) flow.cutAfter = linesKept(words);
    else if (words[0] === "tail" || words.includes("-Last")) flow.shown = flow.shown === "all" ? "end" : flow.shown;
    else flow.shown = words[0] === "wc" || words.includes("-q") || words.includes("-c") ? "none" : "some";
  }
}
