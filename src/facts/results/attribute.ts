/** Which command of a line each part of its output belongs to. */
import { CHECK_KINDS, type Command } from "../facts.ts";
import type { Sign } from "./report.ts";

const isAboutChecks = ({ about }: Sign): boolean => (CHECK_KINDS as readonly string[]).includes(about);

/** The text that an `echo` is sure to print, up to its first variable. */
export function echoOf({ words, flow }: Command): string | undefined {
  if (words[0] !== "echo" || flow.shown === "none") return undefined;
  const text = words
    .slice(1)
    .filter((word) => !/^-[ne]+$/.test(word))
    .join(" ");
  return text
    .split(/\$|\\n/)
    .find((part) => part.trim() !== "")
    ?.trim();
}

/** Where each `echo` left its line in the output; -1 for other commands, and for lines that are not there. */
export function findEchoes(commands: readonly Command[], text: string): number[] {
  let from = 0;
  return commands.map((command) => {
    const echo = echoOf(command);
    if (echo === undefined) return -1;
    const at = from === 0 && text.startsWith(echo) ? 0 : text.indexOf(`\n${echo}`, from) + 1 || -1;
    if (at >= 0) from = at + echo.length;
    return at;
  });
}

const SHORTENED = /truncated|omitted|\[cut |persisted-output/i;

/** The conditional `echo`s whose text is missing from an output that is whole. */
export function silentEchoes(commands: readonly Command[], text: string, echoes: readonly number[]): number[] {
  const silent: number[] = [];
  commands.forEach((command, index) => {
    const { given, shown, cutAfter, background } = command.flow;
    const isSeen =
      echoes[index]! < 0 && given !== undefined && shown === "all" && cutAfter === undefined && !background;
    const echo = isSeen ? echoOf(command) : undefined;
    if (echo !== undefined && !echo.includes("\\") && !text.includes(echo)) silent.push(index);
  });
  return silent.length > 0 && SHORTENED.test(text) ? [] : silent;
}

/** Git's errors do not say which of its commands they come from. */
const GIT_COMPLAINTS: readonly (readonly [error: RegExp, verbs: RegExp])[] = [
  [/pathspec|paths are ignored|index\.lock/, /^(?:add|rm|mv|checkout|restore|commit)$/],
  [/remote repository|unable to access|Authentication failed|remote ref/, /^(?:fetch|pull|push|clone|ls-remote)$/],
  [
    /fast-forward|overwritten by merge|could not apply|unstaged changes|divergent/,
    /^(?:merge|pull|rebase|cherry-pick|stash)$/,
  ],
  [
    /overwritten by checkout|already (?:exists|checked out|used by)|invalid reference/,
    /^(?:checkout|switch|worktree|branch|tag)$/,
  ],
  [/[Ss]ign|commit object|identity/, /^(?:commit|tag)$/],
];

/** Whether a line names a command's program or task. */
export function names(line: string, { words, launchers, check }: Command): boolean {
  if (words[0] === "git" && /^(?:fatal: |error: |The following paths)/.test(line)) {
    return GIT_COMPLAINTS.some(([error, verbs]) => error.test(line) && verbs.test(words[1] ?? ""));
  }
  const glob = /no matches found: (.+)/.exec(line)?.[1];
  if (glob) return words.includes(glob);
  const task = check?.runner.split(" ")[1];
  if (
    task &&
    [`[${task}]`, `[${task}:`, `"${task}"`, ` ${task}: `, `#${task}`, ` ${task}]`].some((form) => line.includes(form))
  )
    return true;
  return [words, ...launchers].some(([program]) => {
    if (program === undefined) return false;
    return (
      line.startsWith(`${program}: `) ||
      line.includes(`:${program}:`) ||
      line.includes(`: ${program}: `) ||
      line.endsWith(`: ${program}`)
    );
  });
}

/**
 * Gives each sign to the command that most likely printed it. Echoed lines fence the output into parts. Within a
 * part, a sign goes to a command of its kind, and to none where several could have printed it.
 */
export function attribute(commands: readonly Command[], signs: readonly Sign[], echoes: readonly number[]): Sign[][] {
  const owned = commands.map((): Sign[] => []);
  if (signs.length === 0) return owned;
  if (commands.length === 1) return [[...signs]];
  let [first, from] = [0, 0];
  for (let at = 0; at <= commands.length; at++) {
    if (at < commands.length && echoes[at]! < 0) continue;
    const to = echoes[at] ?? Number.POSITIVE_INFINITY;
    const part = signs.filter((sign) => sign.at >= from && sign.at < to);
    // Output that went to a file may be shown by any later command.
    const indices: number[] = [];
    for (let index = 0; index < at; index++)
      if (index >= first || commands[index]!.flow.shown === "none") indices.push(index);
    if (part.length > 0) share(part, indices, commands, owned);
    [first, from] = [at, to];
  }
  return owned;
}

function share(signs: Sign[], indices: number[], commands: readonly Command[], owned: Sign[][]): void {
  const where = (holds: (command: Command) => boolean): number[] => indices.filter((index) => holds(commands[index]!));
  const checks = where(({ check, manner }) => check !== undefined && manner !== "idle");
  const opaque = where(({ manner }) => manner === "opaque" || manner === "polls");
  const loose: Sign[] = [];
  for (const [about, group] of groupsOf(signs)) {
    const own = where(({ check, effect }) => check?.kind === about || effect === about);
    const sums = group.filter((sign) => sign.sums && sign.counts);
    if (own.length === 1) owned[own[0]!]!.push(...group);
    else if (own.length > 1 && sums.length === own.length)
      own.forEach((index, at) => void owned[index]!.push(sums[at]!));
    else if (own.length > 1 && group.every(({ says }) => says !== "failed"))
      for (const index of own) owned[index]!.push(...group);
    else if (own.length > 1)
      owned[own.findLast((index) => !commands[index]!.flow.vouched) ?? own.at(-1)!]!.push(...group);
    else loose.push(...group.filter((sign) => sign.about === "any" || isAboutChecks(sign)));
  }
  // Tests that no command asked for were run by a script, a hook or a task with a wider job.
  for (const sign of loose.sort((a, b) => a.at - b.at)) {
    const pool = sign.about === "test" ? opaque : checks.length > 0 ? checks : opaque;
    const says = (index: number, what: Sign["says"]): boolean =>
      owned[index]!.some((other) => other.says === what && (what === "failed" || other.sums));
    const named = pool.filter((index) => names(sign.line, commands[index]!));
    const failing = sign.says === "failed" ? pool.filter((index) => says(index, "failed")) : [];
    const unsettled = pool.filter((index) => !says(index, "passed"));
    const [owner] = [named, failing, pool, unsettled].find((candidates) => candidates.length === 1) ?? [];
    const fallback = sign.about === "test" ? pool[0] : undefined;
    owned[owner ?? fallback ?? -1]?.push(sign);
  }
}

function groupsOf(signs: readonly Sign[]): Map<Sign["about"], Sign[]> {
  const groups = new Map<Sign["about"], Sign[]>();
  for (const sign of signs) {
    if (!groups.get(sign.about)?.push(sign)) groups.set(sign.about, [sign]);
  }
  return groups;
}
