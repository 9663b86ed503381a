/** Finds each session's row in tables of outcomes. */
import type { SessionSummary } from "../session/session.ts";
import type { Trial } from "../trace/outcome.ts";

/** `set` names the benchmark or the agent that a run belongs to. */
export type OutcomeRow = Trial & { set?: string | undefined };

export interface OutcomeTable {
  /** Its path, with forward slashes. */
  name: string;
  /** By a session's id, or by the name or path of its file. */
  rows: ReadonlyMap<string, OutcomeRow>;
}

type Named = Pick<SessionSummary, "id" | "file" | "copies">;

const TABLE = /\.[ct]sv$/i;
const OUTCOMES = /(?:^|\/)outcomes[^/]*\.[ct]sv$/i;
const EXTENSIONS = /\.(?:traj\.json|jsonl?|traj|eval|ndjson)(?:\.(?:gz|zst))?$/i;

/** Any table that a person names holds outcomes. One found in a folder must be named `outcomes…`. */
export function isOutcomeTable(name: string, wasFound: boolean): boolean {
  return (wasFound ? OUTCOMES : TABLE).test(name);
}

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

/** The names by which a table may know a session, the most exact first. Accents are composed, which macOS may not do. */
export function namesOf(session: Named): string[] {
  const [id, parts] = [session.id.normalize(), session.file.normalize().split("/")];
  const paths = parts.map((_, at) => parts.slice(at).join("/"));
  const spellings = (path: string): string[] => [`${path}#${id}`, path, `./${path}`, path.replace(EXTENSIONS, "")];
  return [...paths.slice(0, -1).flatMap(spellings), id, ...spellings(paths.at(-1)!)];
}

export interface OutcomeMatch {
  /** For each session, what the tables say of it. */
  rows: OutcomeRow[];
  /** For each table, how many of its rows name one of the sessions. */
  matched: number[];
}

/**
 * A table applies to the sessions under its folder or, if there are none, to all. The nearest table that has a value
 * gives it, except that a failure in any table stands.
 */
export function matchOutcomes(sessions: readonly Named[], tables: readonly OutcomeTable[]): OutcomeMatch {
  const places = sessions.map(({ id, file, copies = [] }) => [file, ...copies].map((path) => ({ id, file: path })));
  const scoped = tables.map((table) => {
    const folder = folderOf(table.name);
    const holdsRuns = places.some((files) => files.some(({ file }) => file.startsWith(folder)));
    return { table, scope: holdsRuns ? folder : "", used: new Set<string>() };
  });
  const nearestFirst = scoped.toSorted(
    (a, b) => b.scope.length - a.scope.length || (a.table.name < b.table.name ? -1 : 1),
  );
  // A name that is one session's id must not also match another session's file.
  const ids = new Set(sessions.map(({ id }) => id.normalize()));
  const ownNames = (place: Named): string[] =>
    namesOf(place).filter((name) => name === place.id.normalize() || !ids.has(name));
  const rowsOf = (place: Named): OutcomeRow[] =>
    nearestFirst.flatMap(({ table, scope, used }) => {
      const name = place.file.startsWith(scope) ? ownNames(place).find((one) => table.rows.has(one)) : undefined;
      if (name === undefined) return [];
      used.add(name);
      return table.rows.get(name)!;
    });
  const rows = places.map((files) => files.flatMap(rowsOf).reduce(mergeRows, {}));
  return { rows, matched: scoped.map(({ used }) => used.size) };
}

/** `first` fills in from `second`, and a failure in either stands. */
export function mergeRows(first: OutcomeRow, second: OutcomeRow): OutcomeRow {
  return {
    passed: second.passed === false ? false : (first.passed ?? second.passed),
    task: first.task ?? second.task,
    set: first.set ?? second.set,
    agentVersion: first.agentVersion ?? second.agentVersion,
  };
}
