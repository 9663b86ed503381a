/** What a search finds, and how it is found among entries that are in memory. */

import type { DigestEntry } from "../session/digest.ts";
import { projectFolderOf, projectOf } from "../session/project.ts";
import { isScripted, type SessionSummary } from "../session/session.ts";
import { InputError } from "../trace/input-error.ts";
import { type EntryQuery, type Phrase, SESSION_FILTERS, type SearchQuery, searchWords } from "./search-query.ts";

export interface Hit {
  /** 0 in a session that has no steps. */
  step: number;
  kind: DigestEntry["kind"];
  tool: string | undefined;
  failed: boolean;
  time: number | undefined;
  /** One line around what was found. */
  text: string;
  /** The step's error line. */
  error: string | undefined;
}

export interface SessionHits {
  key: string;
  /** The latest first. */
  hits: Hit[];
  /** It has further hits. */
  more: boolean;
}

export interface SearchLimits {
  sessions: number;
  hitsPerSession: number;
}

export interface SearchResults {
  /** The sessions that began last come first. */
  found: SessionHits[];
  /** Further sessions have hits. */
  more: boolean;
}

const endedStuck = ({ incidents }: SessionSummary): boolean => incidents.some(({ open }) => open);
const wentWrong = (session: SessionSummary): boolean =>
  endedStuck(session) || !session.review.passed || session.ending !== undefined || session.passed === false;

const SEARCH_OUTCOMES: Record<string, (session: SessionSummary) => boolean> = {
  ok: (session) => !wentWrong(session),
  passed: (session) => !wentWrong(session),
  failed: wentWrong,
  stuck: endedStuck,
  recovered: (session) => session.incidents.length > 0 && !endedStuck(session),
  "review-failed": ({ review }) => !review.passed,
  "gave-up": ({ ending }) => ending?.kind === "gave-up",
  aborted: ({ ending }) => ending !== undefined && ending.kind !== "gave-up",
};

/** Whether a query asks anything of entries. One that does not lists the sessions that meet its filters. */
export const asksOfEntries = ({ phrases, failed }: EntryQuery): boolean => phrases.length > 0 || failed === true;

/** The tag of a scripted example. It can be found and opened, but is in no figure or list of History. */
export const SCRIPTED_TAG = "scripted";

/** What the filters of a query can ask of a session. A format counts with each of its beginnings, up to a hyphen. */
export function searchTagsOf(session: SessionSummary): string[] {
  const projects = [projectOf(session), projectFolderOf(session)].flatMap((name) => name?.toLowerCase() ?? []);
  const words = session.format.split("-");
  return [
    ...projects.map((name) => `project:${name}`),
    ...words.map((_, at) => `agent:${words.slice(0, at + 1).join("-")}`),
    ...Object.keys(SEARCH_OUTCOMES).flatMap((name) => (SEARCH_OUTCOMES[name]!(session) ? `outcome:${name}` : [])),
    `session:${session.id.toLowerCase()}`,
    ...(isScripted(session) ? [SCRIPTED_TAG] : []),
  ];
}

/** A session must have one tag of each list. It refuses a query that asks for nothing. */
export function tagsAskedBy(query: SearchQuery): string[][] {
  const unknown = query.outcome.find((value) => !Object.hasOwn(SEARCH_OUTCOMES, value));
  if (unknown !== undefined) {
    throw new InputError(`There is no outcome "${unknown}". There are: ${Object.keys(SEARCH_OUTCOMES).join(", ")}.`);
  }
  const lists = SESSION_FILTERS.map((filter) => query[filter].map((value) => `${filter}:${value}`));
  const asked = lists.filter((any) => any.length > 0);
  if (!asksOfEntries(query) && asked.length === 0 && (query.after ?? query.before) === undefined) {
    throw new InputError("Give a word to look for, or a filter such as project:NAME.");
  }
  return asked;
}

/** Tells the sessions that a query's filters let through. */
export function sessionFilter(query: SearchQuery): (session: SessionSummary) => boolean {
  const { after, before } = query;
  const asked = tagsAskedBy(query);
  return (session) =>
    asked.every((any) => searchTagsOf(session).some((tag) => any.includes(tag))) &&
    (after === undefined || (session.updatedAt ?? 0) >= after) &&
    (before === undefined || (session.startedAt ?? session.updatedAt ?? 0) < before);
}

/** An entry's words, spaced so that a phrase is a substring, and none runs from one field into the next. */
export interface Searchable {
  entry: DigestEntry;
  text: string;
  files: string;
}

const spaced = (fields: (string | undefined)[]): string =>
  fields.map((field) => (field ? ` ${searchWords(field).join(" ")} ` : "")).join("");
const needleOf = ({ words, open }: Phrase): string => ` ${words.join(" ")}${open ? "" : " "}`;

export function searchable(entry: DigestEntry): Searchable {
  return { entry, text: spaced([entry.text, entry.tool, entry.error]), files: spaced(entry.files?.split("\n") ?? []) };
}

/** Tells the entries that meet a query. Those that state no time have `defaultTime`. */
export function entryFilter(query: EntryQuery, defaultTime: number): (searchable: Searchable) => boolean {
  const { failed, after = Number.NEGATIVE_INFINITY, before = Number.POSITIVE_INFINITY } = query;
  const needles = query.phrases.map((phrase) => [needleOf(phrase), phrase.inFiles] as const);
  return ({ entry: { status, time = defaultTime }, text, files }) =>
    (failed === undefined || failed === (status === "failed")) &&
    time >= after &&
    time < before &&
    needles.every(([needle, inFiles]) => files.includes(needle) || (!inFiles && text.includes(needle)));
}

/** Finds a query's phrases as they are spelled in a text, to show them. A spelling with accents goes unseen. */
export function patternOf({ phrases }: EntryQuery): RegExp {
  const spelled = phrases.map(({ words, open }) => {
    const [start, end] = [/^\w/.test(words[0]!), !open && /\w$/.test(words.at(-1)!)];
    return `${start ? "(?<![a-z\\d])" : ""}${words.join("[^\\p{L}\\p{N}]{0,20}")}${end ? "(?![a-z\\d])" : ""}`;
  });
  return new RegExp(`(${spelled.join("|") || "(?!)"})`, "iu");
}

const EXCERPT = 200;
const LEAD = 50;

function excerpt(text: string, pattern: RegExp): string {
  const line = text.replace(/\s+/g, " ").trim();
  const at = line.search(pattern);
  const start = line.length <= EXCERPT || at < 2 * LEAD ? 0 : Math.min(line.indexOf(" ", at - LEAD) + 1 || at, at);
  return `${start > 0 ? "…" : ""}${line.slice(start, start + EXCERPT)}${line.length > start + EXCERPT ? "…" : ""}`;
}

export function hitOf({ kind, step, time, text, tool, status, files = "", error }: DigestEntry, pattern: RegExp): Hit {
  const isShown = pattern.test(text) || pattern.test(error ?? "");
  const path = isShown ? undefined : files.split("\n").find((file) => pattern.test(file));
  const line = path === undefined ? excerpt(text, pattern) : `${excerpt(text, pattern)} (${path})`;
  return { step, kind, tool, failed: status === "failed", time, text: line, error: error && excerpt(error, pattern) };
}

/** The one hit of a session that meets a query of filters alone. */
export function openingOf({ key, title = "", steps, startedAt }: SessionSummary): SessionHits {
  const hit = hitOf({ kind: "prompt", step: Math.min(1, steps), time: startedAt, text: title }, /(?!)/);
  return { key, hits: [hit], more: false };
}

export const latestFirst = (a: SessionSummary, b: SessionSummary): number =>
  (b.startedAt ?? b.updatedAt ?? 0) - (a.startedAt ?? a.updatedAt ?? 0);
