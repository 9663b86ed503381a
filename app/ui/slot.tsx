import { type ComponentType, type ReactNode, useEffect, useState } from "react";
import { useLive } from "../live/store.ts";
import { ErrorBoundary } from "./error-boundary.tsx";
import { Panel } from "./panel.tsx";

type Load<Props> = () => Promise<{ default: ComponentType<Props> }>;
type Slot<Props> = ComponentType<Props> & { preload(): Promise<unknown> };

interface Part<Props> {
  name: string;
  loaded?: ComponentType<Props>;
  preload(): Promise<void>;
  fallback: ReactNode;
}

/** `React.lazy` would hold its fallback on screen for 300 ms, even for a part that was fetched ahead. */
function Loader<Props extends object>({ part, props }: { part: Part<Props>; props: Props }): ReactNode {
  const [{ Loaded, failed }, setOutcome] = useState<{ Loaded?: ComponentType<Props>; failed?: boolean }>({
    Loaded: part.loaded,
  });
  const away = useLive(({ connection }) => connection === "lost");
  useEffect(() => {
    if (Loaded) return;
    part.preload().then(
      () => setOutcome({ Loaded: part.loaded }),
      () => setOutcome({ failed: true }),
    );
  }, [part, Loaded]);
  // Browsers remember a failed import, so only a reload helps. A page with a server does that when it is back.
  if (failed || (away && !Loaded)) {
    return (
      <p className="quiet" style={{ padding: 12 }}>
        {part.name}{" "}
        {away ? "will show when the server is back." : "could not be fetched. Reload the page to try again."}
      </p>
    );
  }
  return Loaded ? <Loaded {...props} /> : part.fallback;
}

/** A part of the page that is fetched when first shown, and that fails alone. */
export function slot<Props extends object>(name: string, load: Load<Props>, fallback?: ReactNode): Slot<Props> {
  const part: Part<Props> = {
    name,
    fallback,
    async preload() {
      part.loaded = (await load()).default;
    },
  };
  const render = (props: Props): ReactNode => (
    <ErrorBoundary name={name}>
      <Loader part={part} props={props} />
    </ErrorBoundary>
  );
  return Object.assign(render, { preload: part.preload });
}

/** A slot that shows an empty panel until it has loaded. */
export function panelSlot<Props extends object>(title: string, load: Load<Props>): Slot<Props> {
  return slot(title, load, <Panel title={title} empty="Loading…" />);
}
