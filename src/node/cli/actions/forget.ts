import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { searchTagsOf } from "../../../live/search.ts";
import { parsePeriod } from "../../../live/search-query.ts";
import { InputError } from "../../../trace/input-error.ts";
import { plural } from "../../../trace/plural.ts";
import type { Catalogue, Listed } from "../../indexing/catalogue.ts";
import { harnessRoot, namedRoot, usualRoots, withSlashes } from "../../indexing/folders.ts";
import { Follower } from "../../indexing/follower.ts";
import { endedBefore, forget, wipe } from "../../indexing/forgetting.ts";
import { catchUp } from "../../indexing/index-of.ts";
import { keyTag } from "../../indexing/joiner.ts";
import { realPath } from "../../store/files.ts";
import { openStore } from "../../store/open.ts";
import { printable } from "../terminal.ts";
import { datedLine } from "./name-session.ts";

interface ForgetFlags {
  project?: string;
  before?: string;
  all?: boolean;
  dryRun?: boolean;
}

const LISTED = 20;

/** An id is never taken for a folder that happens to have its name. */
async function named(catalogue: Catalogue, name: string): Promise<Listed[]> {
  const tagged = await catalogue.list({ tags: [[`session:${name.toLowerCase()}`, keyTag(name)]] });
  const byId = tagged.filter(({ summary }) => summary.id === name || summary.key === name);
  if (byId.length > 0) return byId;
  const path = withSlashes(realPath(resolve(name)));
  const parts = [...(await catalogue.store.partsOfFiles())].filter(([, file]) => `${file}/`.startsWith(`${path}/`));
  const found = await catalogue.beginningWith(parts.map(([id]) => id));
  if (found.length === 0) throw new InputError(`No stored session is ${name}. Nothing was removed.`);
  return found;
}

async function* chosen(
  catalogue: Catalogue,
  names: string[],
  project?: string,
  time?: number,
): AsyncGenerator<Listed[]> {
  const byName = new Map<number, Listed>();
  for (const name of names) for (const session of await named(catalogue, name)) byName.set(session.id, session);
  const tags = project === undefined ? [] : [`project:${project.toLowerCase()}`];
  const fits = (session: Listed): boolean =>
    tags.every((tag) => searchTagsOf(session.summary).includes(tag)) &&
    (time === undefined || endedBefore(session, time));
  const all = catalogue.pages({ tags: tags.map((tag) => [tag]), endedBefore: time });
  for await (const page of names.length > 0 ? [[...byName.values()]] : all) yield page.filter(fits);
}

export async function forgetSessions(names: string[], { project, before, all, dryRun }: ForgetFlags): Promise<void> {
  if ([...names, project, before].includes("")) throw new InputError("An empty name chooses no session.");
  if (names.length === 0 && project === undefined && before === undefined && !all) {
    throw new InputError("Say which sessions to forget: their ids, --project, --before or --all.");
  }
  const time = before === undefined ? undefined : parsePeriod(before, Date.now())[0];
  const store = await openStore();
  // A session that is not stored yet must be known too, or the next start would store it.
  const roots = [
    ...usualRoots(),
    harnessRoot(),
    ...names.filter((name) => existsSync(name) && /[/\\.]/.test(name)).map(namedRoot),
  ];
  const catalogue = await catchUp(new Follower(store, { roots, logs: true, elsewhere: true }));
  const lines: string[] = [];
  let total = 0;
  for await (const sessions of chosen(catalogue, names, project, time)) {
    if (!dryRun) await forget(catalogue, sessions, { forGood: true });
    total += sessions.length;
    for (const { summary } of dryRun ? sessions : sessions.slice(0, LISTED - lines.length)) {
      lines.push(datedLine(summary, summary.updatedAt));
    }
  }
  if (!dryRun) await wipe(catalogue);
  for (const line of lines) console.log(printable(line));
  const count = plural(total, "session");
  console.log(dryRun ? `${count} would be forgotten.` : `Forgot ${count}. Agents' own transcripts are as they were.`);
}
