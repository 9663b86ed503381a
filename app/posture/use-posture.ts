import type { PostureBucket, PostureHistory } from "../../src/session/queries/posture.ts";
import type { StepRange } from "../charts/scrubber.tsx";
import { area } from "../engine/pool.ts";
import { type Answer, useQuery } from "../engine/use-query.ts";
import { useChartRange, useViewing } from "../session/viewing.ts";
import { useCursor } from "../stores/sessions.ts";
import type { Tone } from "../ui/index.ts";

const BUCKETS = 240;

/** The posture at the cursor, of the chosen agent if there is one. */
export function usePostureHistory(): Answer<PostureHistory | undefined> {
  const step = useCursor();
  const agent = useViewing((viewing) => viewing.agent);
  return useQuery(async (engine, key) => (await area(engine, "posture")).history(key, step, agent), [step, agent]);
}

export function usePostureSeries(): { points: PostureBucket[]; range: StepRange } | undefined {
  const range = useChartRange();
  const agent = useViewing((viewing) => viewing.agent);
  return useQuery(
    async (engine, key) => ({
      points: await (await area(engine, "posture")).series(key, { ...range, agent, buckets: BUCKETS }),
      range,
    }),
    [range, agent],
  ).data;
}

/** Neighbouring buckets of one tone as one span. */
export function spansOf(
  buckets: PostureBucket[],
  toneOf: (bucket: PostureBucket) => Tone,
): (StepRange & { tone: Tone })[] {
  const spans: (StepRange & { tone: Tone })[] = [];
  for (const bucket of buckets) {
    const [last, tone] = [spans.at(-1), toneOf(bucket)];
    if (last?.tone === tone) last.to = bucket.to;
    else spans.push({ from: bucket.from, to: bucket.to, tone });
  }
  return spans;
}
