import { ask, familyOf, isPartial } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import { hasServer, serverPost } from "../live/server.ts";
import { useLive } from "../live/store.ts";

/** Texts of the session `key` as they may leave the page: for the clipboard, a file or a notification. */
export async function masked(key: string, texts: string[]): Promise<string[]> {
  // The server has read further than a worker that is still loading the session, or has not opened it.
  if (
    hasServer &&
    (!familyOf(key) || (isPartial(key) && useLive.getState().sessions.get(key)?.following?.by === "server"))
  ) {
    return (await serverPost("/api/mask", { key, texts })).json();
  }
  return ask(key, async (engine) => (await area(engine, "mask")).mask(key, texts));
}
