import "./ui/base.css";
import { createRoot } from "react-dom/client";
import { ask } from "./engine/families.ts";
import { pool } from "./engine/pool.ts";
import { reopenKept } from "./files/open.ts";
import { fetchSample } from "./files/sample.ts";
import { hasServer } from "./live/server.ts";
import { preloadSession, SessionView } from "./session/preload.ts";
import { Shell } from "./shell/shell.tsx";
import { useAppearance } from "./stores/settings.ts";

function applyTheme(): void {
  document.documentElement.dataset.theme = useAppearance.getState().theme;
}
applyTheme();
useAppearance.subscribe(applyTheme);

async function rehearse(): Promise<void> {
  const { blob } = await fetchSample("loop");
  await ask(undefined, (engine) => engine.rehearse(blob));
}

const signsOfUser = new AbortController();

/** It only saves time, so a failure is left for the real use to report. */
function preload(): void {
  signsOfUser.abort();
  void Promise.allSettled([rehearse(), preloadSession()]);
}

// A worker and the step list load at once. The analysis and the charts follow at the first sign of a user.
pool();
addEventListener("load", () => Promise.allSettled([SessionView.preload()]), { once: true });
for (const sign of ["pointermove", "dragenter", "keydown"])
  addEventListener(sign, preload, { signal: signsOfUser.signal });

void reopenKept();
// A static host has no sessions to follow, so it loads none of that code.
if (hasServer) void import("./live/served.ts").then(({ followServer }) => followServer());
createRoot(document.getElementById("root")!).render(<Shell />);
