import { ArrowDownToLine, Pause, Play, SkipBack, SkipForward, ZoomOut } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { standingOf } from "../../../src/live/state.ts";
import type { SessionSummary } from "../../../src/session/session.ts";
import { ACTION_LEGEND, Legend } from "../../charts/legend.tsx";
import { judgedAt, useLive } from "../../live/store.ts";
import { useKeys } from "../../shell/keys.ts";
import { setStep, usePlace } from "../../stores/place.ts";
import { currentCursor, currentSession, useCursor } from "../../stores/sessions.ts";
import { Button, formatCount } from "../../ui/index.ts";
import { useViewing } from "../viewing.ts";
import styles from "./replay.module.css";

const SPEEDS = [1, 4, 16, 64];
const STEPS_A_SECOND = 2;

/** Advances the cursor on animation frames until the last step. Returns a function that stops it. */
function play(speed: number, onEnd: () => void): () => void {
  let [before, owed] = [performance.now(), 0];
  let frame = requestAnimationFrame(function tick(now) {
    // A hidden tab gets no frames, and should not leap ahead on its return.
    owed += (Math.min(now - before, 250) / 1000) * STEPS_A_SECOND * speed;
    before = now;
    const next = currentCursor() + Math.floor(owed);
    if (next >= (currentSession()?.steps ?? 0)) {
      setStep(undefined);
      return onEnd();
    }
    if (owed >= 1) setStep(next);
    owed %= 1;
    frame = requestAnimationFrame(tick);
  });
  return () => cancelAnimationFrame(frame);
}

function Position({ steps }: { steps: number }): ReactNode {
  return (
    <p className={styles.position}>
      Step <strong>{formatCount(useCursor())}</strong> of {formatCount(steps)}
    </p>
  );
}

export function Replay({ session: { key, steps, incidents } }: { session: SessionSummary }): ReactNode {
  const isLive = useLive((live) => {
    const followed = live.sessions.get(key);
    return followed !== undefined && standingOf(followed, judgedAt(live)).state !== "finished";
  });
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(0);
  const zoom = useViewing((viewing) => viewing.zoom);
  const atTail = usePlace((place) => place.step === undefined);
  const scrolledAway = useViewing((viewing) => viewing.scrolledAway);
  useEffect(() => (playing ? play(SPEEDS[speed]!, () => setPlaying(false)) : undefined), [playing, speed]);

  function toggle(): void {
    if (!playing && currentCursor() >= steps) setStep(1);
    setPlaying(!playing);
  }
  /** Goes to the start of the nearest incident in one direction, round the end if need be. */
  function toIncident(direction: 1 | -1): void {
    const starts = incidents.map(({ from }) => from).sort((a, b) => direction * (a - b));
    if (starts.length > 0) setStep(starts.find((from) => direction * (from - currentCursor()) > 0) ?? starts[0]);
  }
  useKeys({
    " ": toggle,
    n: () => toIncident(1),
    p: () => toIncident(-1),
    Home: () => setStep(1),
    End: () => setStep(undefined),
  });

  const quiet = { small: true, variant: "ghost" } as const;
  return (
    <div className={styles.replay}>
      <Button
        {...quiet}
        icon={SkipBack}
        label="Previous incident"
        disabled={incidents.length === 0}
        onClick={() => toIncident(-1)}
      />
      <Button {...quiet} icon={playing ? Pause : Play} label={playing ? "Pause" : "Play"} onClick={toggle} />
      <Button
        {...quiet}
        icon={SkipForward}
        label="Next incident"
        disabled={incidents.length === 0}
        onClick={() => toIncident(1)}
      />
      <Button
        {...quiet}
        label={`Replay speed: ${SPEEDS[speed]}×`}
        onClick={() => setSpeed((speed + 1) % SPEEDS.length)}
      >
        {SPEEDS[speed]}×
      </Button>
      <Position steps={steps} />
      {isLive && (
        <Button
          {...quiet}
          icon={ArrowDownToLine}
          aria-pressed={atTail && !scrolledAway}
          onClick={() => setStep(undefined)}
        >
          Follow
        </Button>
      )}
      {zoom && (
        <Button
          small
          icon={ZoomOut}
          title="Show the whole run in the charts"
          onClick={() => useViewing.setState({ zoom: undefined })}
        >
          Steps {formatCount(zoom.from)} to {formatCount(zoom.to)}
        </Button>
      )}
      <div className={styles.key}>
        <span>Taller is less healthy</span>
        <Legend items={ACTION_LEGEND} />
      </div>
    </div>
  );
}
