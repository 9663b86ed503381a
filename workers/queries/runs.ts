import type { Kind } from "../../src/health/scorer.ts";
import type { StepOutline } from "../../src/runs/align.ts";
import { type EpisodeSteps, episodeIn, type MarkedEpisode } from "../../src/runs/labels.ts";
import { readOutcomeTable } from "../../src/runs/outcome-table.ts";
import type { OutcomeTable } from "../../src/runs/outcomes.ts";
import { changesOf } from "../../src/session/queries/changes.ts";
import { stepRow } from "../../src/session/queries/rows.ts";
import { readStep } from "../../src/session/queries/text.ts";
import { hashOf } from "../../src/trace/fingerprint.ts";
import { textOfBlob } from "../../src/trace/text.ts";
import { sessionOf } from "../workspace.ts";

export { alignSteps } from "../../src/runs/align.ts";

export async function readTable(name: string, blob: Blob): Promise<OutcomeTable> {
  return readOutcomeTable(await textOfBlob(blob), name);
}

/** A session's steps, for lining up with another's. Two runs of a task often work in different folders. */
export async function outline(key: string): Promise<StepOutline[]> {
  const session = sessionOf(key);
  const { cwd = "", labels } = session;
  const relative = (text: string): string => (cwd.length > 1 ? text.replaceAll(`${cwd}/`, "") : text);
  const steps: StepOutline[] = [];
  for (let number = 1; number <= session.steps; number++) {
    const step = await readStep(session, number);
    const content = hashOf(relative(step.command ?? JSON.stringify(changesOf(step))));
    steps.push({
      name: step.name,
      label: relative(labels[number - 1]!),
      lane: step.lane,
      content,
      status: stepRow(session, number).surprise === "failed" ? "failed" : step.status,
    });
  }
  return steps;
}

export function episode(key: string, kind: Kind, stretch: EpisodeSteps): MarkedEpisode {
  return episodeIn(sessionOf(key), kind, stretch);
}
