import { Share, Tag, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { machineOf } from "../../../src/live/forwarding.ts";
import type { SessionSummary } from "../../../src/session/session.ts";
import { closeSessions } from "../../files/close.ts";
import { useMay } from "../../live/access.ts";
import { ReviewFlag } from "../../review/review-flag.tsx";
import { useSessions } from "../../stores/sessions.ts";
import { Button, formatTime, Notice, plural, Row } from "../../ui/index.ts";
import { ExportDialog, LiveControls, MarkDialog } from "../slots.ts";
import { titleOf } from "../state.ts";
import styles from "./header.module.css";
import { Replay } from "./replay.tsx";
import { Ribbon } from "./ribbon.tsx";
import { Verdict } from "./verdict.tsx";

function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warn">
      {warnings.length === 1 ? (
        warnings[0]
      ) : (
        <details>
          <summary>
            {warnings[0]} ({plural(warnings.length - 1, "more warning")})
          </summary>
          <ul className={styles.warnings}>
            {[...new Set(warnings.slice(1))].map((warning) => (
              <li key={warning}>{warning}</li>
            ))}
          </ul>
        </details>
      )}
    </Notice>
  );
}

/** What the session is, the verdict on it, and the whole run at a glance. */
export function Header({ session, partial }: { session: SessionSummary; partial: boolean }): ReactNode {
  const [exporting, setExporting] = useState(false);
  const mayMark = useMay("control");
  const [marking, setMarking] = useState(false);
  const followed = useSessions((sessions) => sessions.followed.has(session.key));
  const { model, cwd, startedAt, format, file } = session;
  const facts = [
    cwd?.split(/[\\/]/).findLast(Boolean),
    machineOf(session),
    model ?? format,
    startedAt && formatTime(startedAt),
  ];
  return (
    <div className={styles.header}>
      <div className={styles.top}>
        <h1 title={titleOf(session)}>{titleOf(session)}</h1>
        <p title={[`${file} (${format})`, cwd].filter(Boolean).join("\n")}>{facts.filter(Boolean).join(" · ")}</p>
        <Row>
          <LiveControls />
          {mayMark && (
            <Button
              small
              variant="ghost"
              icon={Tag}
              disabled={partial || session.steps === 0}
              onClick={() => setMarking(true)}
            >
              Mark
            </Button>
          )}
          <Button small variant="ghost" icon={Share} disabled={partial} onClick={() => setExporting(true)}>
            Export
          </Button>
          {!followed && (
            <Button
              small
              variant="ghost"
              icon={X}
              label="Close this file"
              onClick={() => closeSessions([session.key])}
            />
          )}
        </Row>
      </div>
      <Warnings warnings={session.warnings} />
      <div className={styles.card}>
        <Verdict session={session} partial={partial} />
        {session.steps > 0 && (
          <div className={styles.timeline}>
            <Ribbon session={session} />
            <Replay session={session} />
          </div>
        )}
        {!partial && <ReviewFlag session={session} />}
      </div>
      {marking && <MarkDialog session={session} onClose={() => setMarking(false)} />}
      {exporting && <ExportDialog onClose={() => setExporting(false)} />}
    </div>
  );
}
