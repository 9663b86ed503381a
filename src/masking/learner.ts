import type { CallEvent, TraceEvent } from "../trace/events.ts";
import { Recent } from "../trace/recent.ts";
import type { Masker } from "./masker.ts";

/** Teaches a masker the events of one file, each result together with its call. */
export function learnerOf(masker: Masker): (event: TraceEvent) => void {
  const calls = new Recent<CallEvent>();
  return (event) => {
    if (event.type === "call") calls.set(event.id, event);
    const call = event.type === "result" ? calls.get(event.id) : undefined;
    if (call && event.type === "result") masker.learnStep({ ...call, output: event.output });
    else masker.learn(event);
  };
}
