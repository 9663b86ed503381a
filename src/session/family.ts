import { InputError, UnreadableError } from "../trace/input-error.ts";
import type { Launch, Source } from "../trace/source.ts";
import { Analysis } from "./analysis.ts";
import { findCopies } from "./copies.ts";
import { type Head, headOf } from "./head.ts";
import { groupCopies, likelyIdentity } from "./identity.ts";
import { type Join, joinCosts, joinParts } from "./join.ts";
import { mergeSteps } from "./merge-steps.ts";
import type { SessionPart } from "./part.ts";
import type { Recorder, RecorderOptions } from "./recorder.ts";
import type { Session, SessionSummary } from "./session.ts";

/** A file that could not be read, or not to its end. */
export interface Problem {
  file: string;
  message: string;
}

interface Kin {
  id: string;
  parent: string | undefined;
  format: string | undefined;
}

/** Groups sessions under their topmost ancestor that is present: the ancestor first, then the others by id. */
export function byAncestor<Member extends Kin>(members: readonly Member[]): Member[][] {
  // Claude Code's telemetry and hook logs share the transcript's id. Sub-agent files belong to the transcript.
  const transcripts = members.filter(({ format }) => format === "claude-code");
  const byId = new Map([...members, ...transcripts].map((member) => [member.id, member]));
  const groups = new Map<Member, Member[]>();
  for (const member of members) {
    const line = new Set([member]);
    let root = member;
    for (let up = byId.get(root.parent!); up && !line.has(up); up = byId.get(root.parent!)) {
      line.add(up);
      root = up;
    }
    // Sessions that name each other as parent have no ancestor, and each stands alone.
    if (byId.has(root.parent!)) root = member;
    if (!groups.has(root)) groups.set(root, []);
    if (root !== member) groups.get(root)!.push(member);
  }
  return [...groups].map(([root, others]) => [
    root,
    ...others.sort((a, b) => Number(a.id > b.id) - Number(a.id < b.id)),
  ]);
}

/** Several files are read at once, so that one is parsed while others wait for their bytes. */
const FILES_AT_ONCE = 6;

async function eachInTurn<Item>(items: IterableIterator<Item>, work: (item: Item) => Promise<void>): Promise<void> {
  const drain = async (): Promise<void> => {
    for (const item of items) await work(item);
  };
  await Promise.all(Array.from({ length: FILES_AT_ONCE }, drain));
}

/**
 * Sorts files into families: a session's file and its copies, followed by those of its sub-agents. A fork is a family
 * of its own, and comes back with `inherited` set.
 */
export async function findFamilies<File extends Source>(sources: readonly File[], peek = headOf): Promise<File[][]> {
  if (sources.length === 1) return [[...sources]];
  const files: { source: File; head: Head }[] = [];
  await eachInTurn(sources.entries(), async ([at, source]) => {
    files[at] = { source, head: await peek(source) };
  });
  const copies = await findCopies(files);
  const holders = new Map<string, Kin & { sources: File[] }>();
  for (const { source, head } of files) {
    const inherited = copies.get(source.name);
    const file = inherited ? { ...source, inherited } : source;
    const id = inherited?.records ? inherited.session : head.id;
    const key = likelyIdentity({ ...head, id }, source.name);
    if (!holders.has(key)) holders.set(key, { ...head, id, sources: [] });
    holders.get(key)!.sources.push(file);
  }
  return byAncestor([...holders.values()]).map((family) => family.flatMap((holder) => holder.sources));
}

/** Files that belong together, each analysed alone and shown as joined sessions. One bad file never stops the others. */
export class Family {
  readonly #options: RecorderOptions;
  readonly #members = new Map<string, { analysis: Analysis; problem?: InputError }>();
  readonly #launches = new Map<string, Launch>();

  constructor(sources: readonly Source[], options: RecorderOptions) {
    this.#options = { ...options, launches: this.#launches };
    for (const source of sources) this.add(source);
  }

  /** Adds a file, or starts one again that was rewritten. */
  add(source: Source): void {
    if (source.launch) this.#launches.set(source.launch.call, source.launch);
    this.#members.set(source.name, { analysis: new Analysis(source, this.#options) });
  }

  get bytesRead(): number {
    return [...this.#members.values()].reduce((total, { analysis }) => total + analysis.file.bytesRead, 0);
  }

  get problems(): Problem[] {
    return [...this.#members].flatMap(([file, { problem }]) => (problem ? [{ file, message: problem.message }] : []));
  }

  /** Reads every file to its end or, if `growing`, as far as it goes now. `onProgress` stops it by returning false. */
  async read({ growing = false, onProgress }: { growing?: boolean; onProgress?: () => unknown } = {}): Promise<void> {
    await eachInTurn(this.#members.values(), async (member) => {
      if (member.problem && !(member.problem instanceof UnreadableError)) return;
      member.problem = undefined;
      try {
        await (growing ? member.analysis.catchUp({ onProgress }) : member.analysis.readToEnd({ onProgress }));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        member.problem = error;
      }
    });
  }

  sessions(): Session[] {
    return this.#joined().map(({ recorders, parts, join }) => {
      const steps = recorders.map((recorder) => recorder.steps());
      return {
        ...join.summary,
        ...joinCosts(parts),
        ...(parts.length > 1 ? mergeSteps(parts, steps, join) : steps[0]!),
        agents: join.agents,
      };
    });
  }

  /** The sessions without their steps, for which `keep: "order"` is enough. */
  summaries(): SessionSummary[] {
    return this.#joined().map(({ join }) => join.summary);
  }

  #joined(): { recorders: Recorder[]; parts: SessionPart[]; join: Join }[] {
    const recorders = [...this.#members.values()].flatMap(({ analysis }) => [...analysis.sessions.values()]);
    const members = recorders.map((recorder) => ({ recorder, part: recorder.part() }));
    const kept = groupCopies(members, ({ part }) => part.summary).map(([fullest, ...others]) => {
      const { recorder, part } = fullest!;
      const copies = others.map((copy) => copy.part.summary.file);
      return { id: recorder.id, parent: recorder.parent, format: recorder.format, recorder, part, copies };
    });
    return byAncestor(kept).map((group) => {
      const parts = group.map(({ part }) => part);
      const join = joinParts(parts, this.#options.settings?.rules);
      if (group[0]!.copies.length > 0) join.summary.copies = group[0]!.copies;
      return { recorders: group.map(({ recorder }) => recorder), parts, join };
    });
  }
}
