/** Which files hold one and the same session: an archived rollout, a backup, a folder that was copied. */
import { groupBy } from "../trace/group-by.ts";
import { baseName } from "../trace/source.ts";
import type { Head } from "./head.ts";
import type { SessionSummary } from "./session.ts";

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
/** An id that a program drew at random, as against the name of a task or a role. */
const RANDOM = /[0-9a-f]{16}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-/i;

/** Whether the trace states the id, as against Driftwatch making it from the file's name. */
function isOwnId(id: string, file: string): boolean {
  return id !== baseName(file) && !id.startsWith(`${baseName(file)}#`);
}

/**
 * Equal for copies of one session, wherever they lie. The id is not enough: a harness gives each attempt at a task the
 * same one. So copies must also start at the same moment or, where no time is stated, tell the same story.
 */
export function identityOf(summary: SessionSummary): string {
  const { format, id, file, startedAt, fingerprint } = summary;
  // A name such as "scout" tells a sub-agent only from its siblings.
  const parent = RANDOM.test(id) ? "" : (summary.parent ?? "");
  if (isOwnId(id, file) && startedAt !== undefined) return `${format} ${parent}/${id} ${startedAt}`;
  return UUID.test(id) ? `${format} ${id} ${fingerprint.whole}` : summary.key;
}

/** Names one session for good, also after its file has moved. Runs that share a short id are told by their files. */
export function lastingName(summary: SessionSummary): string {
  return RANDOM.test(summary.id) && summary.startedAt !== undefined ? identityOf(summary) : summary.key;
}

/** Equal for files that may be copies of each other, going by their heads. */
export function likelyIdentity({ format, id, parent, time }: Head, file: string): string {
  if (!format || !isOwnId(id, file) || (time === undefined && !UUID.test(id))) return file;
  return `${format} ${RANDOM.test(id) ? "" : parent}/${id} ${time}`;
}

/** Of two copies, the one that was taken later. Equal ones go by their paths, so the order of files does not matter. */
function fullest(one: SessionSummary, other: SessionSummary): SessionSummary {
  const lead =
    one.steps - other.steps ||
    (one.tokens?.total ?? 0) - (other.tokens?.total ?? 0) ||
    other.statuses.pending - one.statuses.pending ||
    (one.updatedAt ?? 0) - (other.updatedAt ?? 0) ||
    other.warnings.length - one.warnings.length;
  return lead > 0 || (lead === 0 && one.file <= other.file) ? one : other;
}

/** A harness can give many runs one name and one start. Copies also take the same steps, as far as both go. */
function agree(one: SessionSummary, other: SessionSummary): boolean {
  if (RANDOM.test(one.id) || one.parent !== undefined) return true;
  const [a, b] = [one.fingerprint, other.fingerprint];
  if (a.calls === b.calls && one.statuses.pending === other.statuses.pending) return a.whole === b.whole;
  const shared = Math.min(a.trail.length, b.trail.length) - 1;
  return a.trail[shared] === b.trail[shared];
}

/** The copies of each session, the fullest first. */
export function groupCopies<Member>(
  members: readonly Member[],
  summaryOf: (member: Member) => SessionSummary,
): Member[][] {
  const fullestFirst = (a: Member, b: Member): number =>
    fullest(summaryOf(a), summaryOf(b)) === summaryOf(a) ? -1 : 1;
  return [...groupBy(members, (member) => identityOf(summaryOf(member))).values()].flatMap((alike) => {
    const groups: Member[][] = [];
    for (const member of alike.sort(fullestFirst)) {
      groups.find(([kept]) => agree(summaryOf(kept!), summaryOf(member)))?.push(member) ?? groups.push([member]);
    }
    return groups;
  });
}

/** Keeps the fullest copy of each session, in the place of the first. */
export function withoutCopies<Member>(
  members: readonly Member[],
  summaryOf: (member: Member) => SessionSummary,
): Member[] {
  return groupCopies(members, summaryOf).map(([kept]) => kept!);
}
