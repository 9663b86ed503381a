/** An analysis between two lines of a file or log, as bytes from which another process can go on. */

import { StepAssembler } from "../../facts/assembler.ts";
import { Masker, type MaskerMemory } from "../../masking/masker.ts";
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
import { Overview } from "../../session/overview.ts";
import { Recorder, type RecorderOptions } from "../../session/recorder.ts";
import { RuleLogger } from "../../session/rule-log.ts";
import { RunState } from "../../session/run-state.ts";
import { SetbackLog } from "../../session/setbacks/setback-log.ts";
import { Sparkline } from "../../session/sparkline.ts";
import { UsageLog } from "../../session/usage.ts";
import { Watched } from "../../session/watched.ts";
import { Fingerprinter, Hash } from "../../trace/fingerprint.ts";
import { Sidechains } from "../../trace/formats/claude-sidechains.ts";
import { CodexLineage } from "../../trace/formats/codex-lineage.ts";
import { CodexUsage } from "../../trace/formats/codex-usage.ts";
import { RunningTotal } from "../../trace/formats/running-total.ts";
import { EventWriter } from "../../trace/formats/writer.ts";
import { IdSet } from "../../trace/id-set.ts";
import { Recent } from "../../trace/recent.ts";
import { type PackedClass, type Packing, pack, unpack } from "./packing.ts";

const PLAIN = [
  ...[AwaitedCalls, CheckLog, EntryCollector, Hash, ModelTally, Overview, Recent, Requests],
  ...[RunState, SetbackLog, Sparkline, UsageLog, WorkLog],
  ...[CodexUsage, IdSet, RunningTotal, Sidechains],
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

/** Every class that a Recorder or a reader's `memory` holds belongs here. */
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
    // The files of one session share a masker, so the one at hand learns what the packed one knew.
    {
      type: Masker,
      save: ({ memory }: Masker) => memory,
      load: (memory: MaskerMemory) => options.digest!().masker.recall(memory),
    },
    { type: EventWriter, blank: () => new EventWriter(file.emit) },
    { type: CodexLineage, blank: () => new CodexLineage({}) },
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
  return { classes, given: [file, file.emit, options, settings, settings?.rules] };
}

/**
 * Gives nothing if the format's reader keeps its memory to itself, or if the analysis can be taken back or has had
 * second opinions, since neither is data. The file must also be plain UTF-8, and read to the end of a record.
 */
export function takeSnapshot(analysis: Analysis, options: RecorderOptions): Uint8Array | undefined {
  const { memories, bytesRead: offset, line } = analysis.file;
  const isData = !analysis.canRewind && ![...analysis.sessions.values()].some(({ opinions }) => opinions);
  if (!memories || !isData || line === undefined) return undefined;
  return pack([{ offset, line }, analysis, ...memories], packingOf(analysis, options));
}

/** Makes a new analysis stand where the snapshot was taken. Its source must not yet reach beyond that. */
export async function resumeFrom(snapshot: Uint8Array, analysis: Analysis, options: RecorderOptions): Promise<void> {
  const { file } = analysis;
  // The first records open the format's reader.
  await analysis.catchUp({ onProgress: () => !file.format });
  const place = { offset: 0, line: 0 };
  unpack(snapshot, [place, analysis, ...file.memories!], packingOf(analysis, options));
  file.skipTo(place.offset, place.line);
  for (const recorder of analysis.sessions.values()) recorder.shareRules();
}
