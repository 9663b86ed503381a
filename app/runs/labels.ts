/** Marks on runs live with the server when there is one, where `driftwatch train` finds them, and else in this browser. */
import { create } from "zustand";
import type { Kind } from "../../src/health/scorer.ts";
import { asRunLabel, type EpisodeSteps, type MarkedEpisode, type RunLabel } from "../../src/runs/labels.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { tryParse } from "../../src/trace/json.ts";
import { ask } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import { fetchOnce, hasServer, serverPost } from "../live/server.ts";
import { messageOf } from "../ui/format.ts";

const PREFIX = "driftwatch-label:";

export const useLabels = create<{ labels: ReadonlyMap<string, RunLabel>; error?: string | undefined }>(() => ({
  labels: new Map(),
}));

/** Reads them afresh, since another tab may have added some. */
export async function loadLabels(): Promise<ReadonlyMap<string, RunLabel>> {
  const stored: unknown[] = hasServer
    ? await (await fetchOnce("/api/labels")).json()
    : Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? [tryParse(localStorage[key])] : []));
  const labels = new Map(stored.map(asRunLabel).map((label) => [label.run, label]));
  useLabels.setState({ labels, error: undefined });
  return labels;
}

export function refreshLabels(): void {
  loadLabels().catch((error) => useLabels.setState({ error: `The marks could not be read: ${messageOf(error)}` }));
}

/** `change` gives the run's episodes, or nothing to leave it unmarked. */
async function update(
  { fingerprint: { name: run } }: SessionSummary,
  change: (before: MarkedEpisode[] | undefined) => MarkedEpisode[] | undefined,
): Promise<void> {
  const episodes = change((await loadLabels()).get(run)?.episodes);
  const label = episodes && { version: 1, run, episodes };
  if (hasServer) await serverPost("/api/labels", label ?? { run, remove: true });
  else if (label) localStorage.setItem(PREFIX + run, JSON.stringify(label));
  else localStorage.removeItem(PREFIX + run);
  await loadLabels();
}

/** It replaces an episode that starts at the same step. */
export async function markEpisode(session: SessionSummary, kind: Kind, stretch: EpisodeSteps): Promise<void> {
  const { key } = session;
  const episode = await ask(key, async (engine) => (await area(engine, "runs")).episode(key, kind, stretch));
  await update(session, (before = []) =>
    [...before.filter(({ from }) => from !== episode.from), episode].sort((a, b) => a.from - b.from),
  );
}

/** Removing a run's last episode leaves it unmarked, which is not the same as clean. */
export function unmarkEpisode(session: SessionSummary, from: number): Promise<void> {
  return update(session, (before) => {
    const rest = before?.filter((episode) => episode.from !== from);
    return rest?.length === 0 && before?.length !== 0 ? undefined : rest;
  });
}

export const markClean = (session: SessionSummary): Promise<void> => update(session, () => []);
export const unmark = (session: SessionSummary): Promise<void> => update(session, () => undefined);
