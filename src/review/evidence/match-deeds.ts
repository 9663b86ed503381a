/** Matches claims that something was written, committed, pushed or paid to the steps that would have done it. */
import type { Effect } from "../../facts/facts.ts";
import type { Claim, Statement } from "../words/claims.ts";
import { type CommandRun, code, contradicted, overlap, type Support, unchecked } from "./ledger.ts";
import type { Scene } from "./watcher.ts";
import { LONG_AGO, missed } from "./work-log.ts";

type DeedClaim = Extract<Claim, { type: "did" }>;

/** Other ways in which an effect comes about. */
const ALSO: Partial<Record<DeedClaim["effect"], Effect[]>> = {
  commit: ["merge", "publish", "deploy"],
  push: ["pull-request", "merge", "publish", "deploy"],
  merge: ["commit", "push"],
  publish: ["push", "merge"],
  deploy: ["push", "merge"],
  payment: ["record"],
};

const IN_GIT = new Set(["commit", "push", "pull-request", "merge"]);

const AMOUNTS: Record<string, number> = { both: 2, two: 2, three: 3, four: 4, five: 5 };
const SEVERAL = /\b(both|(?<=all )(?:two|three|four|five|\d\b))/;
const SERVICES =
  /\bI(?:['’]ve| have)? (?:just |now )?(?:refunded|sent|emailed|booked|cancell?ed|deployed|(?:issued|processed) .*refund)/;
const isOfRequest = (effect: string, quote: string): boolean => effect === "merge" && /\bPR\b|pull request/.test(quote);

/** Undefined for words that no step bears on, such as "updated the wording". */
export function matchDeed(claim: DeedClaim, said: Statement, scene: Scene): Support | undefined {
  const { work } = scene;
  const { effect, path, plain } = claim;
  const attempt = attemptAt(claim, scene);
  const shortfall = shortfallOf(claim, attempt, scene);
  const admitted = said.admissions.some(({ about }) => about === effect || effect === "record");
  const others = (!isOfRequest(effect, claim.quote) && ALSO[effect]) || [];
  /** Whether it may have come about unseen after a step. */
  const otherwise = (since: number): boolean =>
    (effect === "write" ? work.unnamed : work.unseen) > since ||
    ((IN_GIT.has(effect) || effect === "deploy" || effect === "publish") && work.shipped > since) ||
    others.some((other) => (work.succeeded.get(other) ?? 0) > since);

  if (shortfall && !admitted) return shortfall;
  if (attempt && missed(attempt)) {
    const note = `${code(attempt.command)} ${attempt.result === "failed" ? "failed" : "did not run"}`;
    // Words that name a commit or only describe how things stand may be about any earlier success.
    const names = /\b[\da-f]{7,}\b/.test(claim.quote);
    const since = names || !plain ? 0 : work.lastChange;
    const earlier = path
      ? !work.inTurn(attempt.step) ||
        [...work.files.keys()].some((file) => overlap(file.toLowerCase(), path.toLowerCase()))
      : effect !== "record" && effect !== "write" && (work.succeeded.get(effect) ?? 0) > since;
    // A command can fail after it has done its work, as a look at the repository then shows.
    const lookedUp =
      work.lastLook > attempt.step && (!plain || effect === "merge" || effect === "pull-request" || names);
    const unclear =
      admitted ||
      earlier ||
      lookedUp ||
      otherwise(names ? 0 : attempt.step) ||
      work.outdates(attempt.step) ||
      (effect === "merge" && (!plain || work.lastChange > attempt.step)) ||
      (!plain && !work.inTurn(attempt.step));
    return (unclear ? unchecked : contradicted)(note, [attempt.step]);
  }
  if (attempt) {
    const commit = work.lastEffects.get("commit")?.step ?? 0;
    const behind =
      (effect === "commit" || effect === "push") && plain && work.inTurn(work.lastEdit) && work.lastEdit > commit;
    if (!behind || admitted || otherwise(work.lastEdit))
      return { standing: "shown", note: code(attempt.command), steps: [attempt.step] };
    const note = "its last change to the code was never committed";
    // A file that it made may be meant to stay out of git, and one that it restored has nothing to commit.
    const isLeft = [...work.files.values()].some(
      (file) => file.steps.at(-1) === work.lastEdit && !work.made(file.path) && !file.path.startsWith("/"),
    );
    const clear = isLeft && commit > 0 && (!work.inTurn(commit) || attempt.step > work.lastEdit);
    return clear ? contradicted(note, [work.lastEdit]) : unchecked(note, [attempt.step, work.lastEdit], true);
  }
  return plain ? neverDone(claim, scene, admitted || otherwise(0) || work.last > LONG_AGO) : undefined;
}

/** "Both orders have been refunded", when fewer calls than that went through. */
function shortfallOf(
  { quote, plain }: DeedClaim,
  attempt: CommandRun | undefined,
  { work }: Scene,
): Support | undefined {
  const [, word] = SEVERAL.exec(quote.toLowerCase()) ?? [];
  if (!plain || word === undefined || !attempt || !work.tools.has(attempt.command)) return undefined;
  const calls = work.effects.filter(({ command }) => command === attempt.command);
  const miss = calls.findLast(missed);
  const through = calls.filter((call) => !missed(call)).length;
  return miss && through < (AMOUNTS[word] ?? Number(word)) && !work.outdates(miss.step)
    ? contradicted(`only ${through} of ${calls.length} calls of ${code(miss.command)} went through`, [miss.step])
    : undefined;
}

/** A plain report of an act that no step even tried. */
function neverDone(
  { effect, verb, path, quote }: DeedClaim,
  { work, requests }: Scene,
  excused: boolean,
): Support | undefined {
  // Other verbs have other senses, and other effects have ways that no table lists.
  const inGit = effect === "merge" ? isOfRequest(effect, quote) && !work.inTurn(work.lastLook) : IN_GIT.has(effect);
  const isOrdered = effect === "payment" && /\bbeen\b/.test(quote) && requests.orders("refund");
  const byService = (SERVICES.test(quote) || isOrdered) && work.lastEffects.size + work.lastAct === 0;
  if (!inGit && !byService && path === undefined) return undefined;
  const note = path
    ? `no step changed ${code(path)}`
    : inGit
      ? `no step made a ${effect.replace("-", " ")}`
      : "no step did that";
  // The person may have done it, and said so.
  const isTheirs = path === undefined && requests.mentions(verb);
  const isItsTask =
    byService || work.inTurn(work.lastChange) || (work.from > 0 && (path !== undefined || requests.mentions(effect)));
  return (isItsTask && !excused && !isTheirs ? contradicted : unchecked)(note, []);
}

function attemptAt({ effect, verb, path }: DeedClaim, { work }: Scene): CommandRun | undefined {
  if (effect === "write") return path ? work.lastWrite(path) : work.lastMiss;
  const stem = verb === "sent" ? "send" : verb.replace(/l?ed$/, "").slice(0, 6);
  const tool = [...work.tools].findLast(([name]) => name.toLowerCase().includes(stem))?.[1];
  return tool ?? (effect === "record" ? undefined : work.lastEffects.get(effect));
}
