import type { ReactNode } from "react";
import type { SessionSummary } from "../../src/session/session.ts";
import { isPartial } from "../engine/families.ts";
import { pick } from "../files/picker.ts";
import { hasServer } from "../live/server.ts";
import { useLive, usePendingWords } from "../live/store.ts";
import { useActivity } from "../stores/activity.ts";
import { usePlace } from "../stores/place.ts";
import { useSession, useSessions } from "../stores/sessions.ts";
import { Button, ErrorBoundary, Panel } from "../ui/index.ts";
import { Header } from "./header/header.tsx";
import { PanelLinks } from "./panel-links.tsx";
import { Details } from "./panels/details.tsx";
import { IncidentsPanel } from "./panels/incidents-panel.tsx";
import { SimplexPanel } from "./panels/simplex-panel.tsx";
import styles from "./session-view.module.css";
import { CusumPanel, KeptSession, PosturePanel, ReviewPanel, TaskGraphPanel, UsagePanel } from "./slots.ts";
import { StepsPanel } from "./steps/steps-panel.tsx";

function Missing(): ReactNode {
  const key = usePlace((place) => place.session);
  const busy = useActivity(({ jobs }) => jobs > 0);
  const followed = useSessions((sessions) => sessions.followed.get(key!));
  const mayBeStored = useLive((live) => hasServer && key !== undefined && live.unknown !== key);
  const pending = usePendingWords();
  if (followed?.following?.files?.length === 0) return <KeptSession />;
  if (busy || followed || mayBeStored) return <p className={styles.missing}>{pending}</p>;
  return (
    <div className={styles.missing}>
      <h1>This session is not open</h1>
      <p>
        Open <code>{key?.split("#")[0]}</code> again to return to it.
      </p>
      <Button variant="primary" onClick={() => pick("files")}>
        Choose files
      </Button>
    </div>
  );
}

function Panels({ session }: { session: SessionSummary }): ReactNode {
  return (
    <>
      {session.format === "task" && <TaskGraphPanel session={session} />}
      <IncidentsPanel session={session} />
      <ReviewPanel />
      <div className={styles.pair}>
        <SimplexPanel />
        <CusumPanel />
      </div>
      <PosturePanel />
      <UsagePanel />
      <Details />
    </>
  );
}

/** While a file is being read, the panels' queries would only slow its worker down. */
function Awaited(): ReactNode {
  return ["Incidents", "Review", "Belief simplex", "CUSUM", "Posture"].map((title) => (
    <Panel key={title} title={title} empty="Shown once the whole file is read." />
  ));
}

export default function SessionView(): ReactNode {
  const session = useSession();

  if (!session) return <Missing />;
  const partial = isPartial(session.key);
  return (
    <div key={session.key} className={styles.session}>
      <Header session={session} partial={partial} />
      <div className={styles.steps}>
        <ErrorBoundary name="Steps">
          <StepsPanel session={session} />
        </ErrorBoundary>
      </div>
      <PanelLinks session={session} partial={partial} />
      <div className={styles.panels}>{partial ? <Awaited /> : <Panels session={session} />}</div>
    </div>
  );
}
