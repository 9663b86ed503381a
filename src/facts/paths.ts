import { anyOf } from "./any-of.ts";
import type { FileUse, Place } from "./facts.ts";

/** Where a call runs. `project` is the session's folder, and `folder` is where a `cd` has led. */
export interface Location {
  project: string | undefined;
  folder: string;
}

const ABSOLUTE = /^(?:\/|~|[A-Za-z]:\/|\$)/;
const UNTIDY = /(?:^|\/)\.\.?(?:\/|$)|\/\/|.\/$/;
const HOME = /^(?:\/home\/[^/]+|(?:[A-Za-z]:)?\/Users\/[^/]+|\/root)(?=\/|$)/;

function tidy(path: string): string {
  if (!UNTIDY.test(path)) return path;
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== ".." && parts.at(-1) !== "~") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return (path.startsWith("/") ? "/" : "") + parts.join("/") || ".";
}

const withSlashes = (path: string): string => (path.includes("\\") ? path.replaceAll("\\", "/") : path);

export function locationIn(project: string | undefined): Location {
  return { project: project ? tidy(withSlashes(project)) : undefined, folder: "." };
}

/** A path as the facts spell it: relative to the project if it lies in it. */
export function resolvePath(given: string, { project, folder }: Location): string {
  let path = withSlashes(given);
  if (folder !== "." && !ABSOLUTE.test(path)) path = `${folder}/${path}`;
  path = tidy(path);
  if (project === undefined) return path;
  if (path.startsWith("..")) path = tidy(`${project}/${path}`);
  else if (path.startsWith("~")) path = (HOME.exec(project)?.[0] ?? "~") + path.slice(1);
  const root = rootIn(path, project);
  return root === undefined ? path : path.slice(root + 1) || ".";
}

/** No system allows a longer path. The bound keeps a line of many `cd` linear. */
const LONGEST_FOLDER = 4096;

export const movedTo = (folder: string, from: Location): Location => ({
  project: from.project,
  folder: resolvePath(folder, from).slice(0, LONGEST_FOLDER),
});

const endsAt = (path: string, at: number): boolean => at === path.length || path[at] === "/";

/**
 * Where the project's folder ends in a path, if the path lies in it. A project that is mounted elsewhere, as in a
 * container, is still known by its name in its owner's home.
 */
function rootIn(path: string, project: string): number | undefined {
  if (path.startsWith(project) && endsAt(path, project.length)) return project.length;
  const home = HOME.exec(path)?.[0];
  if (home === undefined || HOME.test(project)) return undefined;
  const name = lettersOf(project.slice(project.lastIndexOf("/")));
  for (let from = home.length; from < path.length; ) {
    const to = (path.indexOf("/", from + 1) + 1 || path.length + 1) - 1;
    // Only punctuation may differ, so most folders are passed over by their length.
    if (to - from > name.length && to - from < name.length + 5 && lettersOf(path.slice(from, to)) === name) return to;
    from = to;
  }
  return undefined;
}

const lettersOf = (name: string): string => name.replace(/[/._-]/g, "");

const TEMPORARY = anyOf(
  /^(?:\/private)?(?:\/var)?\/tmp(?:\/|$)|^(?:\/private)?\/var\/folders\/|^\/dev\/(?:shm|null|std|tty|fd)/,
  /\/AppData\/Local\/Temp(?:\/|$)|^\$\{?\w*(?:TE?MP|te?mp)/,
);
/** Logs, what a build or an install makes again, and the notes that agents keep for themselves. */
const REMADE = anyOf(
  /\.(?:log|out|pyc|tsbuildinfo)$|(?:^|\/)(?:\.DS_Store|\.coverage)$/,
  /(?:^|\/)(?:node_modules|__pycache__|\.?venv|\.[\w-]*cache|\.next|\.turbo|\.tox|[^/]*\.egg-info)(?:\/|$)/,
  /^(?:\.?te?mp|dist|coverage)\/|(?:^|\/)(?:\.?te?mp\w*|dist|_?build(?:[-_]\w+)?|target|out|coverage)(?:\/\*)?$/,
  /\/\.claude\/(?:plans|projects|todos)\/|\/apt\/lists|(?:^|\/)\.git\/(?:\w+_(?:EDIT)?MSG|index\.lock)$/,
);

const SYSTEM = /^(?:~|\/(?:proc|sys|dev|etc|bin|lib)(?:\/|$))/;

function placeOf(path: string, { project }: Location, isAuthored: boolean): Place {
  if (REMADE.test(path)) return "scratch";
  if (!ABSOLUTE.test(path)) return path.startsWith("..") ? "outside" : "project";
  if (TEMPORARY.test(path)) {
    // A project can lie in the temporary folder. Without knowing where it is, code written in a folder there may be its own.
    const mayBeProject = isAuthored && project === undefined && /tmp\/[^/]+\/./.test(path) && isCodeFile(path);
    return mayBeProject ? "project" : "scratch";
  }
  if (path.startsWith("$")) return "project";
  return project === undefined && !SYSTEM.test(path) ? "project" : "outside";
}

export function fileUse(
  action: FileUse["action"],
  given: string,
  location: Location,
  before?: string,
  after?: string,
): FileUse {
  const path = resolvePath(given, location);
  return { path, action, place: placeOf(path, location, action === "edit" || after !== undefined), before, after };
}

export const baseOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const changesWork = ({ action, place }: FileUse): boolean => action !== "read" && place !== "scratch";

const TEST_FILE = anyOf(
  /(?:^|\/)(?:tests?|specs?|__tests__|__mocks__|e2e|testing|[\w.]+\.\w*Tests)(?:\/|$)/,
  /(?:^|\/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$|[._-](?:test|spec)s?\.\w+$/,
  /(?:Tests?|Spec|IT)\.(?:java|kt|scala|cs|php|swift|groovy)$/,
);
const CODE_ENDINGS = new Set(
  `js jsx mjs cjs ts tsx mts cts py pyx rb go rs java kt kts scala cs fs php swift c cc cpp cxx h hpp m ex exs erl hs ml
  clj dart lua jl r pl sh zig vue svelte tf`.split(/\s+/),
);

export function isTestFile(path: string): boolean {
  return TEST_FILE.test(path) && !REMADE.test(path);
}

export function isCodeFile(path: string): boolean {
  const dot = path.lastIndexOf(".");
  return dot >= 0 && CODE_ENDINGS.has(path.slice(dot + 1).toLowerCase());
}
