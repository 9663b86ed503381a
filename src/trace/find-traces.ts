/** Which of the files that a person hands over are traces. Names decide only what is passed over, never a format. */
import { isZip, MAGIC_BYTES } from "./compression.ts";
import { folderIn, folderNotesOf } from "./folder-notes.ts";
import { TRIAL_RESULT, trialIn, withTrials } from "./formats/harbor-trial.ts";
import { gatherWorkspaces } from "./formats/task-workspace.ts";
import { groupBy } from "./group-by.ts";
import { InputError } from "./input-error.ts";
import { asObject, asString, tryParse } from "./json.ts";
import { HeldBytes } from "./records.ts";
import { chunksOf, type Launch, type Source, Spool, type TrialNote } from "./source.ts";
import { decodeText } from "./text.ts";

/** Claude Code's note about a sub-agent. */
const AGENT_NOTE = /(?:^|\/)agent-([^/]*)\.meta\.json$/;
/** What agents and operating systems keep beside traces. */
const SIDECARS = [
  /(?:^|\/)(?:\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*|\.project_root|sessions-index\.json|session_index\.jsonl)$/,
  /(?:^|\/)\.(?:claude|codex)\/(?:history\.jsonl|\.credentials\.json|(?:auth|version|settings|settings\.local)\.json)$/,
  /(?:^|\/)\.(?:claude|codex)\/(?:todos|statsig|shell.snapshots|file-history|plugins|skills|cache|debug|ide|log)\//,
  /(?:^|\/)[0-9a-f-]{36}\/tool-results\//,
  /(?:^|\/)session-state\/[0-9a-f-]{36}\/(?!events\.jsonl)/,
  /(?:^|\/)share\/opencode\/(?:[\w-]+\.json$|(?:bin|log|snapshot|storage|tool-output)\/)/,
  /\.db-(?:wal|shm)$|\.compaction\.json$|[0-9a-f-]{36}\.runtime\.json$|\.jsonl\.stream$/,
  /(?:^|\/)__MACOSX\//,
  /(?:^|\/)episodes\.jsonl$/,
];
/** Kinds of file that are no trace. One found in a folder is passed over unless it starts as JSON does. */
const FOREIGN =
  /\.(?:md|rst|pdf|png|jpe?g|gif|webp|svg|html?|xml|css|[cm]?[jt]sx?|py|sh|ya?ml|toml|lock|patch|diff|[ct]sv|sqlite)$/i;
const STARTS_AS_JSON = /^\s*(?:\{\s*"|\[\s*[[{])/;
const HEAD_BYTES = 64;
/** A text file may be a program's saved output, in which warnings come before the first record. */
const TEXT = { name: /\.txt$/i, headBytes: 64 * 1024, hasJsonLine: /^[ \t]*(?:\{\s*"|\[\s*[[{])/m };
/** Claude Code names a session's file by its id, and can leave it empty. */
const CLAUDE_SESSION = /(?:^|\/)[0-9a-f-]{36}\.jsonl$/;
const GEMINI_CHAT = /(?<=^|\/)chats\/[^/]+$/;
const OPENHANDS_FILE = /^(.*?)(?:^|\/)(?:events\/event-(\d+)-[^/]*\.json|base_state\.json)$/s;

/** How the caller's kind of file is read and made. */
export interface Shelf<File> {
  sourceOf(file: File): Source;
  fileOf(name: string, blob: Blob): File;
  /** Whether it was found in a folder, as against named by the person. */
  wasFound(file: File): boolean;
  /** Told of each file in a zip, whether it is a trace or not. */
  unpacked?: ((name: string, blob: Blob) => void) | undefined;
}

/** A trace, with what the files beside it add. */
type Found<File> = File & { companions?: File[] } & Pick<Source, "launch" | "trial" | "cwd">;

/**
 * Unpacks zips, joins each OpenHands conversation folder into one file, and leaves out sidecars and compressed twins.
 * A file that cannot be read stays in the list, so that reading it reports the fault under its name.
 */
export async function findTraces<File extends { name: string }>(
  given: readonly File[],
  shelf: Shelf<File>,
): Promise<Found<File>[]> {
  const files: File[] = [];
  const unpacked = new Set<File>();
  for (const file of given) {
    const plain = shelf.wasFound(file) && file.name.endsWith(".jsonl");
    const members = plain ? undefined : await unlessUnreadable(unpack(shelf.sourceOf(file)));
    if (!members?.size) files.push(file);
    for (const [name, blob] of members ?? []) {
      files.push(shelf.fileOf(name, blob));
      unpacked.add(files.at(-1)!);
      shelf.unpacked?.(name, blob);
    }
  }
  // Codex can leave a rollout beside its compressed twin, and Gemini CLI lists its prompts beside its `chats` folder.
  const needless = new Set(
    files.flatMap(({ name }) => [
      `${name}.zst`,
      ...folderNotesOf(name),
      ...(GEMINI_CHAT.test(name) ? [name.replace(GEMINI_CHAT, "logs.json")] : []),
    ]),
  );
  const notes = new Map(files.filter(({ name }) => AGENT_NOTE.test(name)).map((file) => [file.name, file]));
  const byName = new Map(files.map((file) => [file.name, file]));
  const traces: Found<File>[] = [];
  for (const file of await withHarborTrials(gatherWorkspaces(files), shelf)) {
    const { name } = file;
    const found = unpacked.has(file) || shelf.wasFound(file);
    if (notes.has(name) || (found && (needless.has(name) || SIDECARS.some((one) => one.test(name))))) continue;
    if (found && FOREIGN.test(name) && !(await unlessUnreadable(startsAsJson(shelf.sourceOf(file))))) continue;
    if (found && TEXT.name.test(name) && (await unlessUnreadable(isProse(shelf.sourceOf(file))))) continue;
    if (found && CLAUDE_SESSION.test(name) && (await unlessUnreadable(isEmpty(shelf.sourceOf(file))))) continue;
    const note = notes.get(name.replace(/\.jsonl(?:\.\w+)?$/, ".meta.json"));
    const folderNote = folderNotesOf(name)
      .map((path) => byName.get(path))
      .find(Boolean);
    const folder = folderNote && (await unlessUnreadable(readAsOneLine(shelf.sourceOf(folderNote))));
    if (note) traces.push({ ...file, launch: await unlessUnreadable(launchIn(shelf.sourceOf(note))) });
    else traces.push(folder ? { ...file, cwd: folderIn(folder) } : file);
  }
  // If nothing is left, all the files are read after all, so that each gets a message that says why it is no trace.
  return traces.length > 0 ? joinConversations(traces, shelf) : files;
}

async function unlessUnreadable<Value>(work: Promise<Value>): Promise<Value | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

async function withHarborTrials<File extends { name: string }>(files: File[], shelf: Shelf<File>): Promise<File[]> {
  const trials = new Map<string, TrialNote>();
  for (const file of files.filter((one) => TRIAL_RESULT.test(one.name) && !shelf.sourceOf(one).piped)) {
    const trial = trialIn(asObject(tryParse((await unlessUnreadable(readAsOneLine(shelf.sourceOf(file)))) ?? "")));
    if (trial) trials.set(file.name.replace(TRIAL_RESULT, ""), trial);
  }
  if (trials.size === 0) return files;
  return withTrials(files, trials, (name) => shelf.fileOf(name, new Blob(['{"type":"session","version":1}\n'])));
}

async function launchIn(note: Source): Promise<Launch | undefined> {
  const { toolUseId: call, description } = asObject(tryParse(await readAsOneLine(note)));
  if (typeof call !== "string") return undefined;
  return { agent: AGENT_NOTE.exec(note.name)![1]!, call, title: asString(description) };
}

async function isEmpty(source: Source): Promise<boolean> {
  return (await source.read(0, 1)).length === 0;
}

async function startsAsJson(source: Source): Promise<boolean> {
  return STARTS_AS_JSON.test(decodeText(await source.read(0, HEAD_BYTES)));
}

async function isProse(source: Source): Promise<boolean> {
  return !TEXT.hasJsonLine.test(decodeText(await source.read(0, TEXT.headBytes)));
}

/** The files in a zip, by name. None if it is no zip, or is an Inspect log, which is one trace. */
async function unpack(source: Source): Promise<Map<string, Blob> | undefined> {
  if (source.piped || !isZip(await source.read(0, MAGIC_BYTES))) return undefined;
  const [{ openZip }, { INSPECT_MEMBER }] = await Promise.all([import("./zip.ts"), import("./inspect-archive.ts")]);
  const spools = new Map<string, Spool>();
  let isInspect = false;
  const zip = openZip((name) => {
    isInspect ||= INSPECT_MEMBER.test(name);
    const spool = new Spool(`${source.name}/${name}`);
    spools.set(spool.name, spool);
    return (bytes) => spool.write(bytes);
  });
  for await (const chunk of chunksOf(source)) {
    await zip.push(chunk);
    if (isInspect) return undefined;
  }
  await zip.push(new Uint8Array(0), true);
  return new Map([...spools.keys()].sort().map((name) => [name, spools.get(name)!.blob()]));
}

/** OpenHands writes one file an event. Each conversation becomes one file of lines, named after its folder. */
async function joinConversations<File extends { name: string }>(files: File[], shelf: Shelf<File>): Promise<File[]> {
  const folders = groupBy(files, ({ name }) => OPENHANDS_FILE.exec(name)?.[1]);
  const joined = folders.get(undefined) ?? [];
  folders.delete(undefined);
  // `base_state.json` has no number, and comes last.
  const placeOf = ({ name }: File): number => Number(OPENHANDS_FILE.exec(name)![2] ?? Number.MAX_VALUE);
  for (const [folder, parts] of folders) {
    const lines: string[] = [];
    for (const file of parts.sort((a, b) => placeOf(a) - placeOf(b))) {
      // A part that cannot be read stays a bad line, and is counted as one.
      lines.push((await unlessUnreadable(readAsOneLine(shelf.sourceOf(file)))) ?? "unreadable", "\n");
    }
    joined.push(shelf.fileOf(folder || "conversation", new Blob(lines)));
  }
  return joined;
}

async function readAsOneLine(source: Source): Promise<string> {
  const held = new HeldBytes(() => source.name);
  for await (const chunk of chunksOf(source)) held.add(chunk);
  return decodeText(held.release()).replaceAll("\n", " ");
}
