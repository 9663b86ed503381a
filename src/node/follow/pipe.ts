import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { FollowedFile } from "./followed-file.ts";
import type { Follower } from "./follower.ts";

/** Copies a pipe to a private file and follows that, since the page reads a session's bytes more than once. */
export async function followPipe(
  pipe: AsyncIterable<Uint8Array>,
  folder: string,
  follower: Follower,
): Promise<FollowedFile> {
  const path = join(folder, `stdin-${new Date().toISOString().replaceAll(":", "-")}.jsonl`);
  for await (const chunk of pipe) {
    appendFileSync(path, chunk, { mode: 0o600 });
    await follower.refresh(path);
  }
  return follower.refresh(path);
}
