import { Masker } from "../../masking/masker.ts";
import type { Catalogue } from "../indexing/catalogue.ts";
import { endedBefore, forget, forgetExpired, REMOVALS, wipe } from "../indexing/forgetting.ts";
import type { SessionIndex } from "../indexing/session-index.ts";
import { asLines, HOOK_LOGS, isHookLog, MASKED, recordsOf } from "../store/logs.ts";

const DAY_MS = 24 * 3_600_000;
/** Claude Code deletes a transcript after this long. Its hook log holds the same secrets, and must not outlast it. */
const UNMASKED_FOR_MS = 30 * DAY_MS;
const SWEEP_MS = 10 * 60_000;

/** Replaces old hook logs by masked copies, and says whether there were any. */
async function maskOldHookLogs({ follower }: SessionIndex): Promise<boolean> {
  const { store } = follower;
  const masked = await store.list<number>(MASKED);
  const old = (await store.logs(HOOK_LOGS)).filter(({ name, size, modified }) => {
    return isHookLog(name) && Date.now() - modified > UNMASKED_FOR_MS && masked.get(name) !== size;
  });
  for (const { name, size, modified } of old) {
    const [records, masker] = [await recordsOf(store, name), new Masker()];
    masker.learn(records);
    const bytes = asLines(records.map((record) => ({ ...masker.deep(record), cwd: record.cwd })));
    await store.write(async (writer) => {
      if ((await writer.log(name))?.size !== size) return;
      await writer.removeLog(name);
      await writer.append(name, bytes, modified);
      await writer.put(MASKED, name, bytes.length);
    });
    await (await follower.refresh(name)).rest();
  }
  return old.length > 0;
}

/** Removes the sessions that ended before `time`, and says whether there were any. */
async function expire(catalogue: Catalogue, time: number): Promise<boolean> {
  let count = 0;
  for await (const page of catalogue.pages({ endedBefore: time })) {
    const expired = page.filter((session) => endedBefore(session, time));
    await forget(catalogue, expired, { forGood: false });
    count += expired.length;
  }
  return count > 0;
}

/** Takes off the wall what `driftwatch forget`, or another server's `--retain`, has removed from the store. */
export async function watchRemovals({ follower }: SessionIndex): Promise<void> {
  const { store } = follower;
  let seen = await store.get(REMOVALS, "count");
  const look = async (): Promise<void> => {
    const before = seen;
    seen = await store.get(REMOVALS, "count");
    if (seen !== before) await follower.dropRemoved();
  };
  store.watch(() => void look().catch((error) => follower.failed(error)));
}

/** Once the history is read, and daily after that. `retain` is how long a session is kept after its last activity. */
export function keepHouse(index: SessionIndex, retain: number | undefined): void {
  const { follower } = index;
  const tidy = async (): Promise<void> => {
    await follower.idle();
    const hasExpired = retain !== undefined && (await expire(await index.flush(), Date.now() - retain));
    if ((await maskOldHookLogs(index)) || hasExpired) await wipe(index.catalogue);
  };
  const run = (): void => void tidy().catch((error) => follower.failed(error));
  run();
  setInterval(run, DAY_MS).unref();
  const sweep = (): void => void forgetExpired(follower.store).catch((error) => follower.failed(error));
  sweep();
  setInterval(sweep, SWEEP_MS).unref();
}
