import type { OversightOptions } from "../../harness/overseer.ts";
import type { Incident } from "../../monitor/assessment.ts";
import { EMPTY_MEMORY, isTolerated, type Memory } from "../../posture/memory.ts";
import { messageOf } from "../../trace/input-error.ts";
import { MARKS } from "../store/marks.ts";
import { hasStore, openStore } from "../store/open.ts";
import { dataFolderSink } from "./trace-sink.ts";

let marks = EMPTY_MEMORY;
let warned = false;

/** Fetches what a person has marked on the dashboard. Our traces name no folder, so their marks lie under "". */
export async function readMarks(): Promise<void> {
  if (!hasStore()) return;
  try {
    marks = (await (await openStore()).get<Memory>(MARKS, "")) ?? EMPTY_MEMORY;
  } catch (error) {
    if (!warned) process.emitWarning(`Driftwatch cannot read what was marked "Not a problem": ${messageOf(error)}`);
    warned = true;
  }
}

/** The policy cannot wait for the store, so a mark that is made during an incident counts from the step after. */
function isMarked({ fingerprint }: Incident): boolean {
  void readMarks();
  return isTolerated(marks, fingerprint);
}

/** Unless told otherwise, an agent in Node writes its trace to the data folder, and heeds the marks there. */
export function withDataFolder<Options extends OversightOptions>(options: Options): Options {
  if (options.trace !== undefined) return options;
  void readMarks();
  return { ...options, trace: dataFolderSink, isTolerated: options.isTolerated ?? isMarked };
}
