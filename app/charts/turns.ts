/** A chart takes tens of milliseconds to draw, so charts take turns, with a frame between them. */

const waiting = new Map<unknown, () => void>();
let drawing: Promise<void> | undefined;

/** A hidden tab gets no frames, so a timer stands in. */
const LONGEST_WAIT_MS = 100;

async function drawAll(): Promise<void> {
  await new Promise((wake) => setTimeout(wake));
  for (const [chart, draw] of waiting) {
    waiting.delete(chart);
    draw();
    // Recharts finishes its drawing in the frame after the first.
    await new Promise((wake) => {
      requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(wake)));
      setTimeout(wake, LONGEST_WAIT_MS);
    });
  }
  drawing = undefined;
}

/** Queues a drawing, in place of any that the same chart still has waiting. */
export function takeTurn(chart: unknown, draw: () => void): void {
  waiting.set(chart, draw);
  drawing ??= drawAll();
}

/** Resolves when no chart is waiting to be drawn. */
export async function chartsDrawn(): Promise<void> {
  await drawing;
}
