import { proxy } from "comlink";
import { loadPrices } from "../src/runs/history/prices.ts";
import { Family } from "../src/session/family.ts";
import { blobSource } from "../src/trace/source.ts";
import * as sessionQueries from "./session-queries.ts";
import { group, peek } from "./sorting.ts";
import { close, configure, currentSettings, grew, open } from "./workspace.ts";

/** The queries of one panel or view are a file in `queries/`, loaded when it is first shown. */
const areas = import.meta.glob<object>("./queries/*.ts");
const loadArea = (name: string): Promise<object> => areas[`./queries/${name}.ts`]!();
const AREAS_OF_SESSION_SCREEN = ["detail", "posture", "review", "turns", "usage"];

export const analysis = {
  ...sessionQueries,
  open,
  grew,
  close,
  configure,
  peek,
  group,

  async area(name: string): Promise<object> {
    return proxy({ ...(await loadArea(name)) });
  },

  /** Fetches what the session screen is going to ask for. A part that fails says so when it is asked for. */
  async preloadQueries(): Promise<void> {
    await Promise.allSettled([...AREAS_OF_SESSION_SCREEN.map(loadArea), loadPrices()]);
  },

  /** Analyses a sample and forgets it, so that the policy is solved and the code compiled before a real file comes. */
  async rehearse(sample: Blob): Promise<void> {
    const family = new Family([blobSource("sample.jsonl", sample)], { settings: currentSettings(), keep: "text" });
    await family.read();
    family.sessions();
  },
};
