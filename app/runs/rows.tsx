import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";

/** Rows are drawn this many at a time, and as many beyond each edge. */
const ROWS_AT_A_TIME = 6;

interface RowsProps {
  count: number;
  height: number;
  /** Draws one row of that height. */
  row(index: number): ReactNode;
}

/** The body of a long table that scrolls with the page. Only the rows in sight are drawn. */
export function Rows({ count, height, row }: RowsProps): ReactNode {
  const body = useRef<HTMLTableSectionElement>(null);
  const [block, setBlock] = useState(0);
  const [inSight, setInSight] = useState(0);
  useLayoutEffect(() => {
    const scroller = body.current!.closest("[data-scroller]")!;
    const measure = (): void => {
      const above = scroller.getBoundingClientRect().top - body.current!.getBoundingClientRect().top;
      setBlock(Math.max(0, Math.floor(above / height / ROWS_AT_A_TIME)));
      setInSight(Math.ceil(scroller.clientHeight / height));
    };
    // Drawn in the frame that scrolled, a fast drag shows no blank rows.
    const follow = (): void => flushSync(measure);
    const observer = new ResizeObserver(measure);
    for (const element of [scroller, ...scroller.children]) observer.observe(element);
    scroller.addEventListener("scroll", follow, { passive: true });
    measure();
    return () => {
      observer.disconnect();
      scroller.removeEventListener("scroll", follow);
    };
  }, [height]);
  const end = Math.min(count, (block + 2) * ROWS_AT_A_TIME + inSight);
  const start = Math.min(end, Math.max(0, (block - 1) * ROWS_AT_A_TIME));
  const gap = (rows: number): ReactNode => rows > 0 && <tr aria-hidden style={{ height: rows * height }} />;
  return (
    <tbody ref={body} style={{ "--row": `${height}px` } as object}>
      {gap(start)}
      {Array.from({ length: end - start }, (_, at) => row(start + at))}
      {gap(count - end)}
    </tbody>
  );
}
