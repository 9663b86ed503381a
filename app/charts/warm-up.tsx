import { createRoot } from "react-dom/client";
import { Chart, type Series } from "./step-chart.tsx";
import { takeTurn } from "./turns.ts";

const POINTS = [{ step: 1 }, { step: 2 }];
const SERIES = (["area", "line"] as const).map(
  (mark): Series<{ step: number }> => ({ label: mark, mark, value: ({ step }) => step }),
);

/**
 * The first chart of a page also compiles recharts, which takes longer than a task should. So an unseen one is drawn
 * ahead, in two turns, while the page has nothing else to do.
 */
export function warmUpCharts(): void {
  const host = document.body.appendChild(document.createElement("div"));
  Object.assign(host.style, { position: "fixed", top: "0", width: "200px", visibility: "hidden" });
  const root = createRoot(host);
  for (const series of [[], SERIES]) {
    takeTurn(series, () => root.render(<Chart label="" points={POINTS} series={series} threshold={1} />));
  }
  takeTurn(root, () => {
    root.unmount();
    host.remove();
  });
}
