import { CircleX } from "lucide-react";
import type { ReactNode } from "react";
import type { SessionIncident, SessionSummary } from "../../src/session/session.ts";
import { verdictsOf } from "../../src/session/verdict.ts";
import { asSentence } from "../session/state.ts";
import { capitalise, Prose, showPanel } from "../ui/index.ts";
import styles from "./review-flag.module.css";

const describe = ({ from, finding }: SessionIncident): string =>
  asSentence(from > 0 ? `From step ${from}, ${finding}` : capitalise(finding));

/** For the session's header: what else is wrong, beside the verdict in its headline. */
export function ReviewFlag({ session }: { session: SessionSummary }): ReactNode {
  return verdictsOf(session)
    .slice(1)
    .map(({ word, tone, cause, incident }) => (
      <button
        key={word}
        type="button"
        className={styles.flag}
        data-tone={tone}
        onClick={() => showPanel(cause ? "Review" : "Incidents")}
      >
        <CircleX />
        <span>
          <strong>{word}.</strong> <Prose>{cause?.text ?? (incident ? describe(incident) : "")}</Prose>
        </span>
      </button>
    ));
}
