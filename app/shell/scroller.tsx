import { type ReactNode, useLayoutEffect, useRef } from "react";
import { usePlace } from "../stores/place.ts";
import styles from "./shell.module.css";

/** Browsers throttle changes to their history, so a position is noted once scrolling has stopped for this long. */
const REST_MS = 120;
/** How long a screen is given to load and grow as far as the position that it was left at. */
const GROWING_MS = 5000;

/** Scrolls to where the present entry of the history was left, and keeps the entry up to date until `signal`. */
function keepPosition(element: HTMLElement, signal: AbortSignal): void {
  const wanted: number = history.state?.scroll ?? 0;
  let restoreUntil = Date.now() + GROWING_MS;
  let resting: ReturnType<typeof setTimeout> | undefined;
  function restore(): void {
    if (signal.aborted || Date.now() > restoreUntil) return;
    element.scrollTop = wanted;
    if (wanted > 0 && element.scrollTop < wanted - 1) requestAnimationFrame(restore);
    else restoreUntil = 0;
  }
  function note(): void {
    if (!signal.aborted && Date.now() > restoreUntil) history.replaceState({ scroll: element.scrollTop }, "");
  }
  function noteAtRest(): void {
    clearTimeout(resting);
    resting = setTimeout(note, REST_MS);
  }
  function giveWay(): void {
    restoreUntil = 0;
  }
  restore();
  element.addEventListener("scroll", noteAtRest, { signal });
  // A link can be followed before the scrolling has rested.
  addEventListener("click", note, { signal, capture: true });
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, giveWay, { signal, passive: true });
}

/** The part of the page that scrolls. A new screen starts at its top, and Back returns to where one was left. */
export function Scroller({ children }: { children: ReactNode }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const visits = usePlace((place) => place.visits);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each entry of the history has its own position
  useLayoutEffect(() => {
    const visit = new AbortController();
    keepPosition(element.current!, visit.signal);
    return () => visit.abort();
  }, [visits]);
  return (
    <div ref={element} className={styles.screen} data-scroller>
      {children}
    </div>
  );
}
