import { type ComponentProps, type ReactNode, type RefObject, useLayoutEffect, useRef, useState } from "react";
import styles from "./virtual-list.module.css";

/**
 * Browsers cap an element's height (Firefox at 17.9 million pixels), which virtual-list libraries do not allow for.
 * A taller list gets a track of this height, and a pixel of scrolling then moves more than a pixel of rows.
 */
const TALLEST_TRACK = 8_000_000;
const OVERSCAN_ROWS = 3;

/** Which rows of a list are in view. */
export interface ListWindow {
  scroller: RefObject<HTMLDivElement | null>;
  /** The rows to render: `start` up to but not including `end`. */
  start: number;
  end: number;
  height: number;
  trackHeight: number;
  /** Where row `start` stands on the track. */
  top: number;
  measure(): void;
  /** Scrolls as little as brings a row into view, or centres it if it is far away. Safe to call while rendering. */
  reveal(index: number): void;
}

export function useListWindow(count: number, rowHeight: number): ListWindow {
  const scroller = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [sentTo, setSentTo] = useState<{ top: number }>();
  const [height, setHeight] = useState(0);
  useLayoutEffect(() => {
    setHeight(scroller.current!.clientHeight);
    const observer = new ResizeObserver(([entry]) => setHeight(entry!.contentRect.height));
    observer.observe(scroller.current!);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (sentTo) scroller.current!.scrollTop = sentTo.top;
  }, [sentTo]);

  const trackHeight = Math.min(count * rowHeight, TALLEST_TRACK);
  const gearing = trackHeight < TALLEST_TRACK ? 1 : (count * rowHeight - height) / (trackHeight - height);
  const scrolled = Math.max(0, Math.min(scrollTop, trackHeight - height));
  const offset = scrolled * gearing;
  const start = Math.max(0, Math.floor(offset / rowHeight) - OVERSCAN_ROWS);
  const end = Math.min(count, Math.ceil((offset + height) / rowHeight) + OVERSCAN_ROWS);

  function reveal(index: number): void {
    const top = index * rowHeight;
    const nearest = Math.max(top + 2 * rowHeight - height, Math.min(top - rowHeight, offset));
    const target = Math.abs(nearest - offset) > height / 2 ? top - (height - rowHeight) / 2 : nearest;
    const position = Math.round(Math.max(0, Math.min(target / gearing, trackHeight - height)));
    setScrollTop(position);
    setSentTo({ top: position });
  }
  const measure = (): void => setScrollTop(scroller.current!.scrollTop);

  return { scroller, start, end, height, trackHeight, top: scrolled + start * rowHeight - offset, measure, reveal };
}

/** A list of rows of one height, of which only those in view exist. Its children are rows `start` to `end`. */
export function VirtualList({
  view,
  className = "",
  children,
  ...rest
}: ComponentProps<"div"> & { view: ListWindow }): ReactNode {
  return (
    <div ref={view.scroller} className={`${styles.scroller} ${className}`} onScroll={view.measure} {...rest}>
      <div className={styles.track} style={{ height: view.trackHeight }}>
        <div style={{ translate: `0 ${view.top}px` }}>{children}</div>
      </div>
    </div>
  );
}
