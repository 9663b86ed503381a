import { X } from "lucide-react";
import type { ReactNode } from "react";
import { SERVER_AWAY } from "../../src/live/protocol.ts";
import type { Problem } from "../../src/session/family.ts";
import { recover } from "../engine/families.ts";
import { cancelLoading } from "../files/open.ts";
import { FORMATS, isStray } from "../files/strays.ts";
import { ServerNotice } from "../live/server-notice.tsx";
import { isAway, useLive } from "../live/store.ts";
import { useActivity } from "../stores/activity.ts";
import { usePlace } from "../stores/place.ts";
import { Button, formatBytes, formatCount, Notice, plural, type Tone } from "../ui/index.ts";
import styles from "./activity.module.css";

const PROBLEMS_LISTED = 50;

function describe({ file, message }: Problem): string {
  if (isStray({ file, message })) return file;
  const cause = message.replace(FORMATS, "");
  return cause.startsWith(file) ? cause : `${file}: ${cause}`;
}

function dismiss(gone: readonly Problem[]): void {
  const seen = new Set(gone);
  useActivity.setState(({ problems }) => ({ problems: problems.filter((problem) => !seen.has(problem)) }));
}

// Stray files need no answer, so their notice goes when the user moves on.
usePlace.subscribe(({ view }, before) => {
  const { jobs, problems } = useActivity.getState();
  if (view !== before.view && jobs === 0) dismiss(problems.filter(isStray));
});

interface ProblemsProps {
  problems: readonly Problem[];
  tone: Tone;
  /** Words to fold the list under. */
  summary: string | false;
}

function Problems({ problems, tone, summary }: ProblemsProps): ReactNode {
  if (problems.length === 0) return null;
  const close = <Button small variant="ghost" icon={X} label="Dismiss" onClick={() => dismiss(problems)} />;
  const formats = problems.find(({ message }) => FORMATS.test(message))?.message.match(FORMATS)?.[0];
  const list = (
    <ul className={styles.problems}>
      {[...new Set(problems.slice(0, PROBLEMS_LISTED).map(describe))].map((text) => (
        <li key={text}>{text}</li>
      ))}
      {problems.length > PROBLEMS_LISTED && <li>and {formatCount(problems.length - PROBLEMS_LISTED)} more</li>}
      {formats && (
        <li className="quiet">
          <details>
            <summary>Formats that can be opened</summary>
            {formats}
          </details>
        </li>
      )}
    </ul>
  );
  return (
    <Notice tone={tone} actions={close}>
      {summary ? (
        <details>
          <summary>{summary}</summary>
          {list}
        </details>
      ) : (
        list
      )}
    </Notice>
  );
}

/** Loading, a server that is away, files that could not be read, and a crashed worker, over whichever view is shown. */
export function Activity(): ReactNode {
  const { progress, problems: all, crash } = useActivity();
  const away = useLive(isAway);
  const problems = all.filter(({ message }) => !message.includes(SERVER_AWAY));
  const [strays, faults] = [problems.filter(isStray), problems.filter((problem) => !isStray(problem))];
  return (
    <>
      {(away || crash !== undefined || problems.length > 0) && (
        <div className={styles.notices}>
          {away && <ServerNotice />}
          {crash !== undefined && (
            <Notice
              tone="bad"
              actions={
                <Button small onClick={recover}>
                  Retry
                </Button>
              }
            >
              The analysis stopped unexpectedly ({crash}). Your files are untouched.
            </Notice>
          )}
          <Problems
            problems={faults}
            tone="bad"
            summary={faults.length > 2 && `${plural(faults.length, "file")} could not be read`}
          />
          <Problems
            problems={strays}
            tone="neutral"
            summary={`Passed over ${plural(strays.length, "file")} with no trace in ${strays.length === 1 ? "it" : "them"}`}
          />
        </div>
      )}
      {progress && (
        <div className={styles.progress}>
          <span>
            {progress.bytesRead === 0 ? "Opening" : "Analysing"} {plural(progress.files, "file")}
          </span>
          <progress aria-label="Analysed so far" max={progress.bytes} value={progress.bytesRead} />
          <span className={styles.bytes}>
            {formatBytes(Math.min(progress.bytesRead, progress.bytes))} of {formatBytes(progress.bytes)}
          </span>
          <Button small onClick={cancelLoading}>
            Cancel
          </Button>
        </div>
      )}
    </>
  );
}
