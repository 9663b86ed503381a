/** Finds the history that forks and side questions copied from other files, so that each record counts once. */
import type { RecordIdentity } from "../trace/format.ts";
import { idHash } from "../trace/id-set.ts";
import { baseName, type Inherited, type Source } from "../trace/source.ts";
import { TraceFile } from "../trace/trace-file.ts";
import { type Head, skim, uncut } from "./head.ts";

export interface HeadedFile {
  source: Source;
  head: Head;
}

type Candidate = HeadedFile & { head: { first: RecordIdentity } };

/**
 * What each file inherited, by its name. Only files whose heads are related are read. With `changed`, only the
 * relatives of those files are. The order of `files` does not matter.
 *
 * A source may say what it was found to inherit before. What it took from a session that is no longer among the files
 * is still counted in that session's digest, so that stands. A file that now inherits nothing has `undefined`.
 */
export async function findCopies(
  files: readonly HeadedFile[],
  changed?: ReadonlySet<string>,
): Promise<Map<string, Inherited | undefined>> {
  const candidates = files.filter((file): file is Candidate => file.head.first !== undefined);
  const isWanted = ({ source }: Candidate): boolean => changed?.has(source.name) ?? true;
  const relatives = new Relatives();
  for (const file of candidates) {
    const { keys, copiedFrom, parent, continues, session } = file.head.first;
    const origin = copiedFrom ?? (continues ? parent : undefined);
    relatives.relate(file, [...keys, `session ${session}`, origin && `session ${origin}`]);
  }
  await traceContinuations(candidates, relatives, isWanted);
  const found = new Map<string, Inherited | undefined>();
  for (const group of relatives.groups()) {
    if (!group.some(isWanted)) continue;
    for (const { source } of group) if (source.inherited?.records === 0) found.set(source.name, undefined);
    if (group.length === 1) continue;
    const claims: Claim[] = [];
    for (const file of group) claims.push(await claimOf(file));
    divide(claims, found);
    for (const { file, session } of unparted(claims)) {
      const { name, inherited: before } = file.source;
      found.set(name, { records: 0, session, ...(found.has(name) ? found.get(name) : before), open: true });
    }
  }
  return found;
}

/** Files that share a key, directly or through others. */
class Relatives {
  readonly #groups = new Map<Candidate, Candidate[]>();
  readonly #holders = new Map<string, Candidate>();

  relate(file: Candidate, keys: readonly (string | undefined)[]): void {
    this.#groups.set(file, [file]);
    for (const key of keys) {
      if (key === undefined) continue;
      this.unite(file, this.#holders.get(key) ?? file);
      this.#holders.set(key, file);
    }
  }

  unite(one: Candidate, other: Candidate): void {
    const [small, large] = [this.#groups.get(one)!, this.#groups.get(other)!].sort((a, b) => a.length - b.length);
    if (small === large) return;
    for (const file of small!) {
      large!.push(file);
      this.#groups.set(file, large!);
    }
  }

  areRelated(one: Candidate, other: Candidate): boolean {
    return this.#groups.get(one) === this.#groups.get(other);
  }

  groups(): Set<Candidate[]> {
    return new Set(this.#groups.values());
  }
}

async function eachRecord(source: Source, visit: (record: RecordIdentity) => void): Promise<void> {
  const file: TraceFile = new TraceFile(uncut(source), () => undefined);
  file.watchRecords((record) => {
    const identity = file.format?.identify?.(record);
    if (identity) visit(identity);
  });
  await skim(file);
}

const startOf = ({ head }: Candidate): number => head.first.time ?? 0;

/** A fork of a compacted session starts in the middle of its original, which is among its project's earlier files. */
async function traceContinuations(
  files: readonly Candidate[],
  relatives: Relatives,
  isWanted: (file: Candidate) => boolean,
): Promise<void> {
  const sessions = files.filter(({ head }) => head.first.parent === undefined);
  const lost = new Set(sessions.filter(({ head }) => head.first.continues && !head.first.copiedFrom));
  const folderOf = ({ source: { name } }: Candidate): string => name.slice(0, name.lastIndexOf("/") + 1);
  for (const file of lost.size > 0 ? sessions.sort((a, b) => startOf(b) - startOf(a)) : []) {
    const seekers = [...lost].filter(
      (seeker) =>
        (isWanted(seeker) || isWanted(file)) &&
        startOf(file) <= startOf(seeker) &&
        (seeker.head.cwd === file.head.cwd || folderOf(seeker) === folderOf(file)) &&
        !relatives.areRelated(seeker, file),
    );
    if (seekers.length === 0) continue;
    const byKey = new Map(seekers.flatMap((seeker) => seeker.head.first.keys.map((key) => [key, seeker] as const)));
    await eachRecord(file.source, ({ keys }) => {
      for (const key of keys) if (byKey.has(key)) relatives.unite(byKey.get(key)!, file);
    });
    for (const seeker of seekers) if (relatives.areRelated(seeker, file)) lost.delete(seeker);
  }
}

/** What decides which of several files is the original. */
interface Claim {
  file: Candidate;
  session: string;
  /** The sessions from which it says that it copied. */
  origins: Set<string | undefined>;
  records: { time: number; keys: number[]; isReply: boolean }[];
}

async function claimOf(file: Candidate): Promise<Claim> {
  const claim: Claim = { file, session: "", origins: new Set(), records: [] };
  const isAgent = file.head.first.parent !== undefined;
  await eachRecord(file.source, ({ session = "", copiedFrom, parent, time = 0, keys, isReply }) => {
    claim.records.push({ time, keys: keys.map(idHash), isReply });
    if (!isAgent && parent !== undefined) return;
    // Some versions leave the old session's id on the lines that they copy.
    if (claim.session && claim.session !== session) claim.origins.add(claim.session);
    if (copiedFrom) claim.origins.add(copiedFrom);
    claim.session = session;
  });
  return claim;
}

/** Originals first: a session before its agents, then by what the files say, then the one that went on first. */
function byAge(claims: readonly Claim[]): Claim[] {
  const bySession = new Map(claims.map((claim) => [claim.session, claim]));
  const depthOf = (claim: Claim): number => {
    const line = new Set([claim]);
    for (const { origins } of line) for (const id of origins) if (bySession.has(id!)) line.add(bySession.get(id!)!);
    return line.size + (claim.file.head.first.parent === undefined ? 0 : claims.length);
  };
  const depths = new Map(claims.map((claim) => [claim, depthOf(claim)]));
  return [...claims].sort((one, other) => {
    const parting = one.records.findIndex(({ time }, at) => time !== other.records[at]?.time);
    const lead =
      parting < 0
        ? one.records.length - other.records.length
        : one.records[parting]!.time - (other.records[parting]?.time ?? -1);
    return depths.get(one)! - depths.get(other)! || lead || (one.session < other.session ? -1 : 1);
  });
}

/** Gives each record of related files to the oldest session that holds it. Copies of one session are not cut. */
function divide(claims: readonly Claim[], found: Map<string, Inherited | undefined>): void {
  const sessions = new Map<string, Claim[]>();
  for (const claim of byAge(claims)) sessions.set(claim.session, [...(sessions.get(claim.session) ?? []), claim]);
  if (sessions.size === 1) return;
  const owners = new Map<number, string>();
  const ownerOf = ({ keys }: Claim["records"][0]): string | undefined =>
    owners.get(keys.find((key) => owners.has(key))!);
  for (const [session, copies] of sessions) {
    for (const { file, records } of copies) {
      const { name, inherited: before } = file.source;
      const firstOwn = records.findIndex((record) => record.isReply && ownerOf(record) === undefined);
      const origins = new Map(before?.origins?.filter(([origin]) => !sessions.has(origin)));
      for (const [at, record] of records.slice(0, firstOwn < 0 ? undefined : firstOwn).entries()) {
        const owner = ownerOf(record);
        if (owner !== undefined) origins.set(owner, at + 1);
      }
      const copied = Math.max(0, ...origins.values());
      if (copied > 0) found.set(name, { records: copied, session, open: firstOwn < 0, origins: [...origins] });
      else if (before) found.set(name, undefined);
    }
    for (const { records } of copies) {
      for (const { keys } of records) for (const key of keys) if (!owners.has(key)) owners.set(key, session);
    }
  }
}

/**
 * The sessions whose last record is also in another session's file. Each may turn out to be a fork when it goes on.
 * A backup keeps its file's name, and is no other session.
 */
function unparted(claims: readonly Claim[]): Claim[] {
  const sessions = claims.filter(({ file }) => file.head.first.parent === undefined);
  const nameOf = ({ file, session }: Claim): string => `${session} ${baseName(file.source.name)}`;
  const holders = new Map<number, string>();
  const shared = new Set<number>();
  for (const claim of sessions) {
    const name = nameOf(claim);
    for (const key of claim.records.flatMap(({ keys }) => keys)) {
      if ((holders.get(key) ?? name) !== name) shared.add(key);
      holders.set(key, name);
    }
  }
  return sessions.filter(({ records }) => records.at(-1)?.keys.some((key) => shared.has(key)));
}
