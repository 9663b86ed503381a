import { proxy } from "comlink";
import { loadPrices } from "../src/runs/history/prices.ts";
import { Family } from "../src/session/family.ts";
import { blobSource } from "../src/trace/source.ts";
import { AREAS, type AreaName } from "./areas.ts";
import * as sessionQueries from "./session-queries.ts";
import { group, peek } from "./sorting.ts";
import { close, configure, currentSettings, grew, open } from "./workspace.ts";

const AREAS_OF_SESSION_SCREEN: AreaName[] = ["detail", "posture", "review", "turns", "usage"];

export const analysis = {
  ...sessionQueries,
  open,
  grew,
  close,
  configure,
  peek,
  group,

  async area(name: AreaName): Promise<object> {
    return proxy({ ...(await AREAS[name]()) });
  },

  /** Fetches what the session screen is going to ask for. A part that fails says so when it is asked for. */
  async preloadQueries(): Promise<void> {
    await Promise.allSettled([...AREAS_OF_SESSION_SCREEN.map((name) => AREAS[name]()), loadPrices()]);
  },

  /** Analyses a sample and forgets it, so that the policy is solved and the code compiled before a real file comes. */
  async rehearse(sample: Blob): Promise<void> {
    const family = new Family([blobSource("sample.jsonl", sample)], { settings: currentSettings(), keep: "text" });
    await family.read();
    family.sessions();
  },
};
