import type { Digest } from "../../session/digest.ts";
import type { CauseKind, FailureCause } from "../../session/setbacks/setback.ts";
import { plural } from "../../trace/plural.ts";
import { type CauseGroup, groupStrikes, isSafe, RECURS, waysOf } from "./grouping.ts";
import { adviceFor } from "./lines.ts";

export interface Hint {
  /** For the agent. */
  text: string;
  /** The key of the recovery that it names. */
  way: string;
}

/** A way is named if it ended this share of the cause's latest setbacks, counting one more that it did not. */
const RELIABLE = 0.5;
/** Projects change, so older setbacks are left out. */
const LATEST = 40;
const SELF_EXPLAINING: readonly CauseKind[] = [
  "missing-tool",
  "missing-path",
  "wrong-command",
  "wrong-folder",
  "unquoted",
  "slip",
];

function hintOf(group: CauseGroup): Hint | undefined {
  const latest = group.strikes.toSorted((a, b) => (a.setback.time ?? 0) - (b.setback.time ?? 0)).slice(-LATEST);
  const [way] = waysOf(latest);
  if (!way || way.times < RELIABLE * (latest.length + 1) || !isSafe(group, way)) return undefined;
  // Where an error does not say what is wrong, what the agent did next may have had nothing to do with it.
  const isPlain = SELF_EXPLAINING.includes(group.cause.kind) && !group.mixed && way.kind !== "folder";
  if (!isPlain && way.sessions < RECURS) return undefined;
  const advice = adviceFor(group, way);
  const text = `This has failed here before. What worked in ${plural(way.sessions, "earlier session")}: ${advice}`;
  return advice === undefined ? undefined : { text, way: way.key };
}

/** What worked in a project's earlier sessions, for a failure that has just come back. */
export function hintsFrom(earlier: readonly Pick<Digest, "setbacks">[]): (cause: FailureCause) => Hint | undefined {
  const strikes = earlier.flatMap(({ setbacks }, session) => setbacks.map((setback) => ({ session, setback })));
  const groups = new Map(groupStrikes(strikes, 1).map((group) => [group.key, group]));
  return ({ key, family }) => {
    const group = groups.get(key) ?? (family === undefined ? undefined : groups.get(family));
    return group && hintOf(group);
  };
}
