import { useEffect } from "react";
import { create } from "zustand";
import { applyFeedback, type Feedback } from "../../src/posture/feedback.ts";
import { asMemory, EMPTY_MEMORY, isTolerated, type Memory } from "../../src/posture/memory.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { tryParse } from "../../src/trace/json.ts";
import { hasServer, serverFetch, serverPost } from "../live/server.ts";
import { messageOf } from "../ui/format.ts";

/** Memory lives with the server when there is one, where hooks and alerts can read it, and else in this browser. */

const useMemories = create<{ known: ReadonlyMap<string, Memory>; error?: string | undefined }>(() => ({
  known: new Map(),
}));
const loading = new Map<string, Promise<Memory>>();

const storageKey = (project: string): string => `driftwatch-memory:${project}`;

function keep(project: string, memory: Memory): Memory {
  useMemories.setState(({ known }) => ({ known: new Map(known).set(project, memory), error: undefined }));
  return memory;
}

function stored(project: string): Memory {
  const text = localStorage.getItem(storageKey(project));
  return text === null ? EMPTY_MEMORY : asMemory(tryParse(text), "The feedback stored in this browser");
}

async function read(project: string): Promise<Memory> {
  return hasServer ? (await serverFetch(`/api/memory?${new URLSearchParams({ project })}`)).json() : stored(project);
}

/** Reads afresh, once for all who ask at the same time. Memory that cannot be read tolerates nothing. */
function load(project: string): Promise<Memory> {
  const failed = (error: unknown): Memory => {
    useMemories.setState(({ known }) => ({
      known: new Map(known).set(project, EMPTY_MEMORY),
      error: messageOf(error),
    }));
    return EMPTY_MEMORY;
  };
  const pending =
    loading.get(project) ??
    read(project)
      .then((memory) => keep(project, memory), failed)
      .finally(() => loading.delete(project));
  loading.set(project, pending);
  return pending;
}

export function useMemory(project = ""): { memory: Memory; error: string | undefined } {
  useEffect(() => void load(project), [project]);
  return {
    memory: useMemories(({ known }) => known.get(project)) ?? EMPTY_MEMORY,
    error: useMemories(({ error }) => error),
  };
}

/**
 * The fingerprints of a session's open incidents that a person has called harmless. It is undefined while the
 * project's memory is first being read.
 */
export function toleratedIn({ cwd = "", incidents }: SessionSummary): string[] | undefined {
  const open = incidents.flatMap(({ open, fingerprint }) => (open ? fingerprint : []));
  const memory = useMemories.getState().known.get(cwd);
  if (memory || open.length === 0) return open.filter((fingerprint) => isTolerated(memory!, fingerprint));
  void load(cwd);
  return undefined;
}

export const onMemoryChange = useMemories.subscribe;

export async function giveFeedback(feedback: Feedback): Promise<void> {
  const { project } = feedback;
  if (hasServer) keep(project, await (await serverPost("/api/memory", feedback)).json());
  else {
    const memory = applyFeedback(stored(project), feedback);
    localStorage.setItem(storageKey(project), JSON.stringify(memory));
    keep(project, memory);
  }
}
