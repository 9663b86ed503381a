import { useEffect } from "react";
import type { AlignedRow, StepOutline } from "../../src/runs/align.ts";
import type { SessionSummary } from "../../src/session/session.ts";
import { ask, closeFamily, familyOf, openFamily, publishNow } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import { type Answer, useEngine } from "../engine/use-query.ts";
import { inputOf } from "../live/served.ts";
import { whileBusy } from "../stores/activity.ts";
import { usePlace } from "../stores/place.ts";
import { useSessions } from "../stores/sessions.ts";

export interface Alignment {
  keys: [string, string];
  outlines: [StepOutline[], StepOutline[]];
  rows: AlignedRow[];
}

/** Has a worker open the run, which it must be asked to do for one that the server follows. */
function useOpened({ key, following }: SessionSummary): SessionSummary | undefined {
  // biome-ignore lint/correctness/useExhaustiveDependencies: a run that grows is not opened again
  useEffect(() => {
    if (familyOf(key) || !following?.files?.length) return;
    const inputs = following.files.map(inputOf);
    void whileBusy(() => openFamily(key, inputs).then(publishNow));
    return () => {
      if (usePlace.getState().session !== key) closeFamily(key);
    };
  }, [key]);
  return useSessions(({ opened }) => opened.get(key));
}

const outlineOf = ({ key }: SessionSummary): Promise<StepOutline[]> =>
  ask(key, async (engine) => (await area(engine, "runs")).outline(key));

/** The two runs may be open in different workers, so their outlines are fetched first. */
export function useAlignment(firstRun: SessionSummary, secondRun: SessionSummary): Answer<Alignment | undefined> {
  const [first, second] = [useOpened(firstRun), useOpened(secondRun)];
  const answer = useEngine(
    async (engine): Promise<Alignment | undefined> => {
      if (!first || !second) return undefined;
      const outlines = await Promise.all([outlineOf(first), outlineOf(second)]);
      const rows = await (await area(engine, "runs")).alignSteps(...outlines);
      return { keys: [first.key, second.key], outlines, rows };
    },
    [first, second],
  );
  const current = answer.data?.keys[0] === firstRun.key && answer.data.keys[1] === secondRun.key;
  return current ? answer : { error: answer.error };
}
