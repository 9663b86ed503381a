import { onlyGrew, type Sighting, sight } from "../../src/live/growth.ts";
import { NEVER_TRACES, TRACE_NAME } from "../../src/live/names.ts";
import { OVER_AFTER } from "../../src/live/state.ts";
import { blobSource, cutOf, type Inherited } from "../../src/trace/source.ts";
import type { Input } from "../../workers/inputs.ts";
import { ask, familyGrew, publishNow } from "../engine/families.ts";
import { reportProblems, whileBusy } from "../stores/activity.ts";
import { messageOf } from "../ui/index.ts";
import { closeLocal, openLocal } from "./local.ts";
import { useLive } from "./store.ts";

type Handle = FileSystemFileHandle | FileSystemDirectoryHandle;

declare global {
  var showOpenFilePicker: (() => Promise<FileSystemFileHandle[]>) | undefined;
  var showDirectoryPicker: (() => Promise<FileSystemDirectoryHandle>) | undefined;
}

/** Browsers do not say when a file changes, so known files are polled, and a folder is searched less often. */
const POLL_MS = 300;
const POLLS_PER_SEARCH = 10;

export const canPick = globalThis.showOpenFilePicker !== undefined;

async function* filesIn(handle: Handle, name: string): AsyncGenerator<[string, FileSystemFileHandle]> {
  if (handle.kind === "file") yield [name, handle];
  else {
    for await (const child of handle.values()) {
      const path = `${name}/${child.name}`;
      if (child.kind === "file" ? TRACE_NAME.test(path) : !NEVER_TRACES.test(path)) yield* filesIn(child, path);
    }
  }
}

/** A file can be deleted or written to between any two looks at it. The next poll sees what became of it. */
function isRace(error: unknown): boolean {
  return error instanceof DOMException && (error.name === "NotFoundError" || error.name === "NotReadableError");
}

/** A picked file or folder. */
class Picked {
  stopped = false;
  readonly #root: Handle;
  readonly #name: string;
  readonly #files = new Map<
    string,
    { handle: FileSystemFileHandle; seen?: Sighting; inherited?: Inherited | undefined }
  >();
  /** The files of each family, by the name of its first. */
  #families = new Map<string, string[]>();
  #regroup = false;

  constructor(root: Handle, name: string) {
    this.#root = root;
    this.#name = name;
  }

  async poll(search: boolean): Promise<void> {
    if (search) await this.#search().catch((error) => isRace(error) || Promise.reject(error));
    const changes = new Map<string, "grew" | "fresh">();
    for (const [name, known] of this.#files) {
      try {
        const file = await known.handle.getFile();
        if (file.size === known.seen?.size && file.lastModified === known.seen.modified) continue;
        const source = blobSource(name, file);
        const grew = known.seen !== undefined && known.seen.size > 0 && (await onlyGrew(source, file.size, known.seen));
        known.seen = await sight(source, file.size, file.lastModified);
        changes.set(name, grew ? "grew" : "fresh");
        this.#regroup ||= !grew || known.inherited?.open === true;
      } catch (error) {
        if (!isRace(error)) throw error;
        if ((error as DOMException).name === "NotFoundError") this.#regroup = this.#files.delete(name);
      }
    }
    const before = this.#families;
    if (this.#regroup) await this.#group(changes);
    for (const name of before.keys()) if (!this.#families.has(name)) closeLocal(name);
    for (const [name, files] of this.#families) {
      if (this.stopped) return;
      const modified = (): number => Math.max(...files.map((file) => this.#files.get(file)?.seen?.modified ?? 0));
      const fresh = files.filter((file) => changes.get(file) === "fresh");
      if (before.get(name)?.join() !== files.join()) await openLocal(name, this.#inputs(files), "picked", modified);
      else if (files.some((file) => changes.has(file))) await familyGrew(name, this.#inputs(fresh));
    }
  }

  close(): void {
    for (const name of this.#families.keys()) closeLocal(name);
  }

  /** Every session that this page follows is held in full, so of a folder only the recent ones are taken. */
  async #search(): Promise<void> {
    for await (const [name, handle] of filesIn(this.#root, this.#name)) {
      if (this.#files.has(name)) continue;
      const { lastModified } = await handle.getFile();
      if (handle === this.#root || Date.now() - lastModified < OVER_AFTER) this.#files.set(name, { handle });
    }
  }

  /** A file whose share of copied history has changed is marked to be read afresh. */
  async #group(changes: Map<string, "grew" | "fresh">): Promise<void> {
    this.#regroup = false;
    const inputs = this.#inputs([...this.#files.keys()].sort());
    const families = inputs.length > 0 ? await ask(undefined, (engine) => engine.group(inputs)) : [];
    for (const { name, inherited } of families.flat()) {
      const known = this.#files.get(name);
      if (cutOf(known?.inherited) !== cutOf(inherited)) changes.set(name, "fresh");
      if (known) known.inherited = inherited;
    }
    this.#families = new Map(families.map((family) => [family[0]!.name, family.map(({ name }) => name)]));
  }

  #inputs(names: string[]): Input[] {
    return names.flatMap((name) => {
      const known = this.#files.get(name);
      return known ? { name, handle: known.handle, inherited: known.inherited } : [];
    });
  }
}

const followed = new Map<string, Picked>();

async function follow(root: Handle): Promise<void> {
  let name = root.name;
  for (let copy = 2; followed.has(name); copy++) name = `${root.name} (${copy})`;
  // The prefix keeps these apart from dropped files of the same name.
  const picked = new Picked(root, `followed/${name}`);
  followed.set(name, picked);
  useLive.setState({ picked: [...followed.keys()] });
  try {
    await whileBusy(() => picked.poll(true).then(publishNow));
    for (let polls = 1; !picked.stopped; polls++) {
      await new Promise((wake) => setTimeout(wake, POLL_MS));
      await picked.poll(polls % POLLS_PER_SEARCH === 0);
    }
  } catch (error) {
    reportProblems([{ file: name, message: `it can no longer be followed (${messageOf(error)})` }]);
  }
  picked.close();
  followed.delete(name);
  useLive.setState({ picked: [...followed.keys()] });
}

/** Asks for a file or folder, and follows it with no server. */
export async function pickAndFollow(kind: "file" | "folder"): Promise<void> {
  try {
    void follow(kind === "file" ? (await showOpenFilePicker!())[0]! : await showDirectoryPicker!());
  } catch (error) {
    const cancelled = error instanceof DOMException && error.name === "AbortError";
    if (!cancelled) reportProblems([{ file: `The ${kind}`, message: messageOf(error) }]);
  }
}

export function stopFollowing(name: string): void {
  followed.get(name)!.stopped = true;
}
