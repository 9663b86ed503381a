import { X } from "lucide-react";
import type { ReactNode } from "react";
import { SERVER_AWAY } from "../../src/live/protocol.ts";
import type { Problem } from "../../src/session/family.ts";
import { recover } from "../engine/families.ts";
import { cancelLoading } from "../files/open.ts";
import { ServerNotice } from "../live/server-notice.tsx";
import { isAway, useLive } from "../live/store.ts";
import { useActivity } from "../stores/activity.ts";
import { Button, formatBytes, formatCount, Notice, plural } from "../ui/index.ts";
import styles from "./activity.module.css";

const PROBLEMS_LISTED = 50;

/** Every unknown file's message ends with the same long list of formats, which is shown once. */
const FORMATS = / Driftwatch reads .*$/;

function describe({ file, message }: Problem): string {
  const cause = message.replace(FORMATS, "");
  return cause.startsWith(file) ? cause : `${file}: ${cause}`;
}

function Problems({ problems }: { problems: readonly Problem[] }): ReactNode {
  const dismiss = (
    <Button small variant="ghost" icon={X} label="Dismiss" onClick={() => useActivity.setState({ problems: [] })} />
  );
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
    <Notice tone="bad" actions={dismiss}>
      {problems.length <= 2 ? (
        list
      ) : (
        <details>
          <summary>{plural(problems.length, "file")} could not be read</summary>
          {list}
        </details>
      )}
    </Notice>
  );
}

/** Loading, a server that is away, files that could not be read, and a crashed worker, over whichever view is shown. */
export function Activity(): ReactNode {
  const { progress, problems: all, crash } = useActivity();
  const away = useLive(isAway);
  const problems = all.filter(({ message }) => !message.includes(SERVER_AWAY));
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
          {problems.length > 0 && <Problems problems={problems} />}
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
