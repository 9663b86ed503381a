/** An analysis between two lines of a log, as bytes from which another process can go on. */

import { StepAssembler } from "../../facts/assembler.ts";
import { Homes } from "../../masking/homes.ts";
import { KnownSecrets } from "../../masking/known.ts";
import { Masker } from "../../masking/masker.ts";
import { Monitor, type MonitorState } from "../../monitor/monitor.ts";
import { CheckLog } from "../../review/evidence/check-log.ts";
import { WorkLog } from "../../review/evidence/work-log.ts";
import { EvidenceReviewer } from "../../review/evidence.ts";
import { Requests } from "../../review/words/requests.ts";
import { InvariantMonitor } from "../../rules/invariant-monitor.ts";
import type { Analysis } from "../../session/analysis.ts";
import { AwaitedCalls } from "../../session/awaited-calls.ts";
import { Crew } from "../../session/crew.ts";
import { EntryCollector } from "../../session/digest-entries.ts";
import { ModelTally } from "../../session/model-tally.ts";
import { Recorder, type RecorderOptions } from "../../session/recorder.ts";
import { RuleLogger } from "../../session/rule-log.ts";
import { RunState } from "../../session/run-state.ts";
import { SetbackLog } from "../../session/setbacks/setback-log.ts";
import { Sparkline } from "../../session/sparkline.ts";
import { UsageLog } from "../../session/usage.ts";
import { Watched } from "../../session/watched.ts";
import { Fingerprinter, Hash } from "../../trace/fingerprint.ts";
import { Recent } from "../../trace/recent.ts";
import { type PackedClass, type Packing, pack, unpack } from "./packing.ts";

const PLAIN = [
  ...[AwaitedCalls, CheckLog, EntryCollector, Hash, Homes, KnownSecrets, Masker, ModelTally, Recent, Requests],
  ...[RunState, SetbackLog, Sparkline, UsageLog, WorkLog],
].map((type): PackedClass => ({ type, blank: () => new type() }));

/** A reviewer's functions hold nothing but its own data, and a copy makes them anew. */
const IN_REVIEWER: Packing = { classes: PLAIN, given: [], dropsFunctions: true };
const REVIEWER: PackedClass = {
  type: EvidenceReviewer,
  save: (reviewer: EvidenceReviewer) => pack([reviewer], IN_REVIEWER),
  load(bytes: Uint8Array) {
    const reviewer = new EvidenceReviewer();
    unpack(bytes, [reviewer], IN_REVIEWER);
    return reviewer.copy();
  },
};

/** Every class that a Recorder holds belongs here. */
function packingOf({ file }: Analysis, options: RecorderOptions): Packing {
  const { settings } = options;
  const classes: PackedClass[] = [
    ...PLAIN,
    REVIEWER,
    {
      type: Monitor,
      save: (monitor: Monitor) => monitor.save(),
      load: (state: MonitorState) => new Monitor(settings, state),
    },
    { type: Recorder, blank: () => new Recorder("", file, options) },
    { type: StepAssembler, blank: () => new StepAssembler(undefined as never) },
    { type: Crew, blank: () => new Crew(settings, false) },
    { type: Watched, blank: () => new Watched(settings, undefined) },
    { type: Fingerprinter, blank: () => new Fingerprinter("", "") },
    { type: RuleLogger, blank: () => new RuleLogger(settings!.rules!) },
    {
      type: InvariantMonitor,
      save: ({ state, awaited }: InvariantMonitor) => [state, awaited],
      load: (saved: [number, InvariantMonitor["awaited"]]) => new InvariantMonitor(settings!.rules!, ...saved),
    },
  ];
  return { classes, given: [file, options, settings, settings?.rules] };
}

/**
 * Gives nothing if the format's reader keeps its memory to itself, or if the analysis can be taken back or has had
 * second opinions, since neither is data. The log must be plain UTF-8, and read to the end of a line.
 */
export function takeSnapshot(analysis: Analysis, options: RecorderOptions): Uint8Array | undefined {
  const { memories } = analysis.file;
  const isPlain = !analysis.canRewind && ![...analysis.sessions.values()].some(({ opinions }) => opinions);
  return memories && isPlain ? pack([analysis, ...memories], packingOf(analysis, options)) : undefined;
}

/** `analysis` has read the log's first line, which opened its reader. It then stands at `offset`. */
export function resumeFrom(snapshot: Uint8Array, offset: number, analysis: Analysis, options: RecorderOptions): void {
  unpack(snapshot, [analysis, ...analysis.file.memories!], packingOf(analysis, options));
  analysis.file.skipTo(offset);
  for (const recorder of analysis.sessions.values()) recorder.shareRules();
}
