import { Check, ChevronRight, FilePlus2, Undo2 } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { percent, spentOnProblem } from "../../src/runs/history/figures.ts";
import { CLASS_WORDS } from "../../src/runs/history/lines.ts";
import { markOf, type RecurringProblem, sinceDealtWith } from "../../src/runs/history/problems.ts";
import { dayOf } from "../../src/runs/history/session-row.ts";
import { useMay } from "../live/access.ts";
import { useLasting } from "../stores/lasting.ts";
import { Badge, Button, CopyButton, formatCount, messageOf, Notice, Prose, plural, Row } from "../ui/index.ts";
import { AddLineDialog } from "./add-line-dialog.tsx";
import { Figure, ListContext, SessionLink } from "./links.tsx";
import styles from "./problems.module.css";
import { markDealtWith, type Origin } from "./source.ts";

export interface ProblemScope {
  origin: Origin;
  since: number | undefined;
  onChange(): void;
}

const EXAMPLES = 3;

function Trend({ trend }: RecurringProblem): ReactNode {
  const shares = trend.map(({ hit, of }) => hit / of);
  const label = `Share of the project's sessions, oldest first: ${shares.map(percent).join(", ")}`;
  const highest = Math.max(...shares);
  return (
    <span className={styles.trend} role="img" aria-label={label} title={label}>
      {shares.map((share, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a trend have no other identity
        <i key={at} data-none={share === 0 || undefined} style={{ height: `${(100 * share) / highest}%` }} />
      ))}
    </span>
  );
}

function Details({ problem, origin, since, onChange }: ProblemScope & { problem: RecurringProblem }): ReactNode {
  const list = use(ListContext);
  const [adding, setAdding] = useState(false);
  const [failure, setFailure] = useState<string>();
  const [mayMark, mayAdd] = [useMay("control") || origin === "files", useMay("owner")];
  const { fix, worked, times, examples, dealtWith } = problem;
  const mark = (dealt: boolean): Promise<void> => {
    setAdding(false);
    return markDealtWith(origin, problem, dealt).then(onChange, (error) => setFailure(messageOf(error)));
  };
  return (
    <div className={styles.details}>
      <div className={styles.fix}>
        <p data-line={fix !== null || undefined}>
          <Prose>{fix ?? "No line is drafted: no one change has reliably ended this."}</Prose>
        </p>
        <Row>
          {fix && (
            <CopyButton small text={fix}>
              Copy line
            </CopyButton>
          )}
          {fix && origin === "server" && mayAdd && (
            <Button small variant="primary" icon={FilePlus2} onClick={() => setAdding(true)}>
              Add to project…
            </Button>
          )}
          {mayMark && (
            <Button small variant="ghost" icon={dealtWith ? Undo2 : Check} onClick={() => mark(!dealtWith)}>
              {dealtWith ? "Not dealt with" : "Mark as dealt with"}
            </Button>
          )}
        </Row>
      </div>
      {failure && <Notice tone="bad">{failure}</Notice>}
      <div>
        <h4>What worked next</h4>
        {worked.length === 0 && <p className="quiet">The agent was not seen to get past it.</p>}
        <ul>
          {worked.map((way) => (
            <li key={`${way.session} ${way.step}`}>
              <span className={styles.lead}>
                <SessionLink session={list[way.session]!} step={way.step}>
                  {way.times} of {times}
                </SessionLink>
              </span>
              <span>
                <Prose>{way.text}</Prose>
              </span>
            </li>
          ))}
        </ul>
      </div>
      <div>
        <h4>Latest examples</h4>
        <ul className={styles.examples}>
          {examples.slice(0, EXAMPLES).map(({ session, step }) => (
            <li key={session}>
              <span className={styles.lead}>{list[session]!.startedAt ? dayOf(list[session]!.startedAt!) : "–"}</span>
              <SessionLink session={list[session]!} step={step} />
            </li>
          ))}
        </ul>
      </div>
      {adding && (
        <AddLineDialog problem={problem} since={since} onAdded={() => mark(true)} onClose={() => setAdding(false)} />
      )}
    </div>
  );
}

export function ProblemRow({
  problem,
  isFirst,
  ...scope
}: ProblemScope & { problem: RecurringProblem; isFirst: boolean }): ReactNode {
  const [toggled, setOpen] = useLasting<boolean | undefined>(`problem ${markOf(problem)}`, undefined);
  const open = toggled ?? isFirst;
  const { summary, error, project, sessions, projectSessions, dealtWith, fix } = problem;
  const isFixable = problem.class === "fixable";
  return (
    <li className={styles.problem} onPointerDownCapture={() => setOpen(open)} onFocus={() => setOpen(open)}>
      <div className={styles.head} data-tone={isFixable && !dealtWith ? "warn" : "neutral"}>
        <button type="button" className={styles.what} aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight />
          <b>
            <Prose>{summary}</Prose>
          </b>
          <span>
            {project}
            {error && <code>{error}</code>}
          </span>
        </button>
        <span className={styles.badges}>
          {fix && !dealtWith && <Badge tone="info">Has a line</Badge>}
          {dealtWith ? (
            <Badge tone={dealtWith.since.hit > 0 ? "bad" : "good"}>
              {dealtWith.since.hit > 0 ? "Came back" : "Dealt with"}
            </Badge>
          ) : (
            <Badge tone={isFixable ? "warn" : "neutral"}>{CLASS_WORDS[problem.class]}</Badge>
          )}
        </span>
        <Trend {...problem} />
        <Figure problem={markOf(problem)} className={styles.cost}>
          <b>
            {dealtWith
              ? sinceDealtWith(dealtWith)
              : `${formatCount(sessions)} of ${plural(projectSessions, "session")}`}
          </b>
          <span>{spentOnProblem(problem)}</span>
        </Figure>
      </div>
      {open && <Details problem={problem} {...scope} />}
    </li>
  );
}
