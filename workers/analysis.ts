import { proxy } from "comlink";
import { isOutcomeTable } from "../src/runs/outcomes.ts";
import { findFamilies } from "../src/session/family.ts";
import { findTraces } from "../src/trace/find-traces.ts";
import { fetchOpenings, type Input, peekingSourceOf } from "./inputs.ts";
import * as sessionQueries from "./session-queries.ts";
import { close, configure, grew, open } from "./workspace.ts";

/** The queries of one panel or view are a file in `queries/`, loaded when it is first shown. */
const areas = import.meta.glob<object>("./queries/*.ts");

export const analysis = {
  ...sessionQueries,
  open,
  grew,
  close,
  configure,

  /** Sorts files into families, each of which one worker opens: a session's file with those of its sub-agents. */
  async group(inputs: Input[], onTable?: (name: string, blob: Blob) => void): Promise<Input[][]> {
    const isTrace = ({ name }: Input): boolean => /\.jsonl?$/.test(name);
    await fetchOpenings(inputs.filter(isTrace));
    const traces = await findTraces(inputs, {
      sourceOf: peekingSourceOf,
      fileOf: (name, blob): Input => ({ name, blob }),
      unpacked: (name, blob) => isOutcomeTable(name, true) && onTable?.(name, blob),
      wasFound: ({ name }) => name.includes("/"),
    });
    const families = await findFamilies(traces.map((input) => ({ ...peekingSourceOf(input), input })));
    return families.map((family) => family.map(({ input, inherited }) => ({ ...input, inherited })));
  },

  async area(name: string): Promise<object> {
    return proxy({ ...(await areas[`./queries/${name}.ts`]!()) });
  },
};
