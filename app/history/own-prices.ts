import type { OwnPrices } from "../../src/runs/history/own-prices.ts";
import { fetchOnce, hasServer, ServerError } from "../live/server.ts";
import { isAway, useLive } from "../live/store.ts";

let loaded: OwnPrices | undefined;

/** The prices in the server's data folder. Without a server, or while it is away, there are none. */
export async function ownPrices(): Promise<OwnPrices> {
  if (!hasServer || isAway(useLive.getState())) return {};
  try {
    loaded ??= (await (await fetchOnce("/api/prices")).json()) as OwnPrices;
    return loaded;
  } catch (error) {
    // A file of prices that is wrong must be mended, and not passed over.
    if (error instanceof ServerError && error.status === 400) throw error;
    return {};
  }
}
