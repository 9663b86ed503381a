/** Has the judge label a finished run, a stretch at a time. */

import * as z from "zod";
import type { Run } from "../facts/runs.ts";
import { KINDS } from "../health/scorer.ts";
import { askJudge, nonsense } from "../judge/prompt.ts";
import { lastSteps, shownWindow, type WindowEntry } from "../judge/window.ts";
import type { Masker } from "../masking/masker.ts";
import type { ChatModel } from "../review/model.ts";
import type { Episode } from "./runs.ts";

/** About 12,000 tokens at the most. */
const STRETCH_STEPS = 60;
/** Stretches share this many steps, so that an episode that lies across two is seen from its start. */
const OVERLAP = 10;

const count = z.int().positive();
const EPISODE = z.object({
  kind: z.enum(KINDS),
  from: count,
  evident: count,
  to: count,
  severity: z.enum(["clear", "mild"]),
});
const ANSWER = z.object({ episodes: z.array(EPISODE), pushback: z.array(count) });

/** How many calls a run of so many steps takes. */
export function callsFor(steps: number): number {
  return 1 + Math.max(0, Math.ceil((steps - STRETCH_STEPS) / (STRETCH_STEPS - OVERLAP)));
}

/** Only the main agent's prompts are a person's, and those are what `pushback` counts. */
function windowEntriesOf({ entries }: Run): WindowEntry[] {
  let prompts = 0;
  return entries.flatMap((entry): WindowEntry | [] => {
    if (entry.type === "step") return entry;
    if (entry.agent > 0) return [];
    if (entry.type === "prompt") return { type: "prompt", number: ++prompts, text: entry.text };
    return entry.type === "reply" ? entry : [];
  });
}

function* stretchesOf(entries: WindowEntry[]): Generator<WindowEntry[]> {
  const places = entries.flatMap(({ type }, at) => (type === "step" ? at : []));
  for (let call = 0, from = 0; call < callsFor(places.length); call++, from += STRETCH_STEPS - OVERLAP) {
    const start = from === 0 ? 0 : places[from - 1]! + 1;
    const earlierPrompts = lastSteps(entries.slice(0, start), 0);
    yield [...earlierPrompts, ...entries.slice(start, places[from + STRETCH_STEPS])];
  }
}

/** Episodes that share a step are one, of the earlier one's kind. */
function merged(episodes: Episode[]): Episode[] {
  const all: Episode[] = [];
  for (const next of episodes.sort((a, b) => a.from - b.from)) {
    const last = all.at(-1);
    if (!last || next.from > last.to) all.push(next);
    else {
      last.to = Math.max(last.to, next.to);
      last.evident = Math.min(last.evident, next.evident);
      if (next.severity === "clear") last.severity = "clear";
    }
  }
  return all;
}

/** Rejects with a `ModelError` if any answer fails or makes no sense: half a run's labels would call the rest clean. */
export async function labelRun(
  run: Run,
  model: ChatModel,
  masker: Masker,
): Promise<{ episodes: Episode[]; pushback: number[] }> {
  const episodes: Episode[] = [];
  const pushback = new Set<number>();
  for (const stretch of stretchesOf(windowEntriesOf(run))) {
    const { data } = ANSWER.safeParse(await askJudge(model, shownWindow(stretch, masker)));
    if (!data) throw nonsense('lacks "episodes" and "pushback" in the form that was asked for');
    const last = Math.max(...stretch.map((entry) => (entry.type === "step" ? entry.step.number : 0)));
    const isShown = (prompt: number): boolean =>
      stretch.some((entry) => entry.type === "prompt" && entry.number === prompt);
    const isPossible = ({ from, evident, to }: Episode): boolean => from <= evident && evident <= to && to <= last;
    if (!data.episodes.every(isPossible) || !data.pushback.every(isShown)) {
      throw nonsense("names steps or prompts that it was not shown, or steps out of order");
    }
    episodes.push(...data.episodes);
    for (const prompt of data.pushback) pushback.add(prompt);
  }
  return { episodes: merged(episodes), pushback: [...pushback].sort((a, b) => a - b) };
}
