import { useMemo } from "react";
import { create } from "zustand";
import type { Bucket } from "../../src/session/queries/series.ts";
import type { TurnSpan } from "../../src/session/queries/turns.ts";
import type { StepRange } from "../charts/scrubber.tsx";
import { useQuery } from "../engine/use-query.ts";
import { usePlace } from "../stores/place.ts";
import { currentCursor, currentSession, useSession, useSessions } from "../stores/sessions.ts";

/** How the open session is being looked at. It starts afresh with each session. */
interface Viewing {
  /** The steps that the charts show, which always include the cursor. Default: all. */
  zoom: StepRange | undefined;
  /** The one agent that the list and the charts show. Default: all. */
  agent: number | undefined;
  /** A prompt or other note that is being read in place of the cursor's step, and the reply that goes with it. */
  note: { index: number; title: string; reply?: number | undefined } | undefined;
  /** The turn that the review is of, until the cursor leaves it. Default: the whole session. */
  turn: TurnSpan | undefined;
  /** The list of steps has been scrolled away from its end. */
  scrolledAway: boolean;
}

export const useViewing = create<Viewing>(() => ({
  zoom: undefined,
  agent: undefined,
  note: undefined,
  turn: undefined,
  scrolledAway: false,
}));

/** A stretch of `width` steps around the cursor, or nothing if that would be the whole run. */
export function zoomAround(cursor: number, width: number, steps: number): StepRange | undefined {
  const from = Math.max(1, Math.min(steps - width + 1, cursor - Math.floor(width / 2)));
  return width >= steps ? undefined : { from, to: from + width - 1 };
}

const holdsCursor = ({ from, to }: StepRange): boolean => from <= currentCursor() && currentCursor() <= to;

function keepCursorInZoom(): void {
  const { zoom } = useViewing.getState();
  if (!zoom || holdsCursor(zoom)) return;
  useViewing.setState({ zoom: zoomAround(currentCursor(), zoom.to - zoom.from + 1, currentSession()?.steps ?? 0) });
}

usePlace.subscribe((place, before) => {
  if (place.session !== before.session) useViewing.setState(useViewing.getInitialState());
  else if (place.moves !== before.moves || place.step !== before.step) {
    const { note, turn } = useViewing.getState();
    if (note || turn) useViewing.setState({ note: undefined, turn: turn && holdsCursor(turn) ? turn : undefined });
    keepCursorInZoom();
  }
});
// At the tail of a live session, new steps move the cursor.
useSessions.subscribe(keepCursorInZoom);

/** The steps that the charts span. A chosen agent does not narrow it, or the cursor could fall outside. */
export function useChartRange(): StepRange {
  const zoom = useViewing((viewing) => viewing.zoom);
  const steps = useSession()?.steps ?? 0;
  return useMemo(() => zoom ?? { from: 1, to: Math.max(1, steps) }, [zoom, steps]);
}

/** The buckets that a chart draws under the zoom and the chosen agent, with the range that they lie in. */
export function useSeries(count: number): { buckets: Bucket[]; range: StepRange } | undefined {
  const range = useChartRange();
  const agent = useViewing((viewing) => viewing.agent);
  const { data } = useQuery(
    async (engine, key) => ({ buckets: await engine.series(key, { ...range, agent, buckets: count }), range }),
    [range, agent],
  );
  return useSession()?.steps === 0 ? undefined : data;
}
