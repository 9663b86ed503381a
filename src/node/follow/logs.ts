import { createHash } from "node:crypto";
import { closeSync, fdatasync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { appendLines } from "../storage.ts";
import { ownRoot } from "./folders.ts";
import type { FollowedFile } from "./followed-file.ts";
import type { Follower } from "./follower.ts";

/** A folder of traces that the server writes itself. What is pushed becomes a growing file, followed like any other. */
export class Logs {
  readonly folder: string;
  readonly #follower: Follower;

  constructor(name: "pushed" | "hooks", follower: Follower) {
    const root = ownRoot(name);
    this.folder = root.path;
    this.#follower = follower;
    follower.follow(root, false);
  }

  /** A session's file. An id is any text, so the name takes only its safe characters, and a hash keeps ids apart. */
  pathOf(session: string, kind: string): string {
    const hash = createHash("sha256").update(session).digest("hex").slice(0, 16);
    return join(this.folder, `${session.replace(/[^\w-]/g, "_").slice(0, 48)}-${hash}.${kind}.jsonl`);
  }

  has(path: string): boolean {
    return this.#follower.files.has(path);
  }

  /** Appends and analyses. The records then survive the death of this process. */
  append(path: string, records: readonly unknown[]): Promise<FollowedFile> {
    appendLines(path, records, { sync: false });
    return this.#follower.refresh(path);
  }

  /** As `append`, and waits until the records are on the disk, without holding up other requests. */
  async commit(path: string, records: readonly unknown[]): Promise<FollowedFile> {
    const isNew = !this.has(path);
    // A new file's name is part of its folder. Windows cannot open a folder, and does not need to.
    const folder = isNew && process.platform !== "win32" ? this.folder : undefined;
    const [file] = await Promise.all([this.append(path, records), flush(path, "r+"), folder && flush(folder, "r")]);
    return file;
  }

  async remove(path: string): Promise<void> {
    rmSync(path, { force: true });
    await this.#follower.refresh(path);
  }
}

async function flush(path: string, flags: string): Promise<void> {
  const descriptor = openSync(path, flags);
  await promisify(fdatasync)(descriptor).finally(() => closeSync(descriptor));
}
