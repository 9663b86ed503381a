/** Groups a project's setbacks by cause, and finds what worked. */
import type { Digest } from "../../session/digest.ts";
import { type FailureCause, keyOf, type Recovery, type Setback } from "../../session/setbacks/setback.ts";
import { groupBy } from "../../trace/group-by.ts";

/** A setback, with the index of its session. */
export interface Strike {
  session: number;
  setback: Setback;
}

export interface CauseGroup {
  key: string;
  cause: FailureCause;
  /** It gathers the rare causes of one family. */
  mixed: boolean;
  strikes: Strike[];
}

export interface Way extends Recovery {
  /** How many setbacks ended this way, in how many sessions, and one of them. */
  times: number;
  sessions: number;
  session: number;
}

/** A cause recurs if it strikes in this many sessions. In no more than that, it is counted with others of its family. */
export const RECURS = 2;
/** A way is advised if it ended this share of a cause's setbacks. One is added to their number, to discount small counts. */
const USUAL = 0.5;

export const sessionsOf = (strikes: readonly Strike[]): number[] => [...new Set(strikes.map(({ session }) => session))];

/** The first of the items that share the most common value. */
export function commonest<Item>(items: readonly Item[], valueIn: (item: Item) => unknown): Item {
  return [...groupBy(items, valueIn).values()].reduce((most, group) => (group.length > most.length ? group : most))[0]!;
}

/** A session's setbacks. Rework is one too, though no step of it fails. */
export function setbacksOf({ summary, setbacks }: Digest): Setback[] {
  const { steps: all, startedAt = 0, updatedAt = 0 } = summary;
  const rework = summary.incidents.flatMap(({ kind, fingerprint, finding, from, steps, tokens = 0 }): Setback | [] => {
    if (kind !== "rework") return [];
    const spent = { steps, tokens, seconds: 0 };
    const time = startedAt && updatedAt ? startedAt + ((updatedAt - startedAt) * from) / Math.max(1, all) : undefined;
    const cause = { kind, key: keyOf(kind, fingerprint), family: keyOf(kind), error: finding, doer: "" };
    return { ...cause, step: Math.max(1, from), time, failures: 0, spent };
  });
  return [...setbacks, ...rework];
}

/** The causes that struck in `least` sessions or more. */
export function groupStrikes(strikes: readonly Strike[], least = RECURS): CauseGroup[] {
  const groups = new Map<string, Strike[]>();
  const families = new Set<string>();
  for (const [own, members] of groupBy(strikes, ({ setback }) => setback.key)) {
    const { family } = members[0]!.setback;
    const isRare = family !== undefined && (family === own || sessionsOf(members).length <= RECURS);
    for (const strike of members) {
      const key = isRare ? (strike.setback.family ?? own) : own;
      if (isRare) families.add(key);
      groups.get(key)?.push(strike) ?? groups.set(key, [strike]);
    }
  }
  return [...groups].flatMap(([key, members]) => {
    if (sessionsOf(members).length < least) return [];
    const mixed = families.has(key);
    const typical = commonest(members, ({ setback }) => setback.doer).setback.doer;
    const ofTypical = members.filter(({ setback }) => setback.doer === typical);
    const cause: FailureCause = commonest(ofTypical, ({ setback }) => setback.error).setback;
    // Files that were each missed once or twice are the agent's guesses.
    const kind = mixed && cause.kind === "missing-path" ? "slip" : cause.kind;
    // A program that scripts miss can be named, if the agent ever called it itself.
    const naming = kind === "missing-tool" ? members.find(({ setback }) => setback.subject)?.setback : cause;
    return { key, mixed, cause: { ...cause, kind, subject: naming?.subject }, strikes: members };
  });
}

/** The ways in which the agent got past a cause, the most frequent first. */
export function waysOf(strikes: readonly Strike[]): Way[] {
  const recovered = strikes.filter(({ setback }) => setback.recovery);
  return Array.from(groupBy(recovered, ({ setback }) => setback.recovery!.key).values(), (members) => {
    const worded = members.filter(({ setback }) => setback.recovery!.worked);
    const wording = ({ setback: { recovery } }: Strike): string => `${recovery!.failed}\n${recovery!.worked}`;
    const { session, setback } = commonest(worded.length > 0 ? worded : members, wording);
    return { ...setback.recovery!, times: members.length, sessions: sessionsOf(members).length, session };
  }).sort((a, b) => b.times - a.times);
}

/** Whether a way can be given as commands. A mask or a cut leaves one that cannot be run. */
export const isSpeltOut = ({ cause: { kind } }: CauseGroup, { worked, failed }: Way): boolean =>
  kind !== "slip" && !!worked && worked !== failed && !`${worked} ${failed}`.includes("[masked");

/** A way must not get round a safeguard. A mixed group has no common remedy, unless all its failures are of one check. */
export const isSafe = ({ cause, mixed }: CauseGroup, way: Way): boolean =>
  !way.forced && cause.kind !== "blocked" && (!mixed || cause.kind === "check");

/** The way that a line can advise: it worked in several sessions, and it is the usual one. */
export function provenWay(group: CauseGroup, [way]: readonly Way[]): Way | undefined {
  if (!way || way.sessions < RECURS || way.times < USUAL * (group.strikes.length + 1)) return undefined;
  return isSafe(group, way) && isSpeltOut(group, way) ? way : undefined;
}
