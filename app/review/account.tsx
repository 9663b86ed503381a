import { CircleCheck, CircleDashed, CircleX, type LucideIcon, TriangleAlert } from "lucide-react";
import { Children, type ReactNode, useState } from "react";
import type { Result } from "../../src/facts/facts.ts";
import { KIND_WORDS, resultInWords } from "../../src/review/wording.ts";
import type { Account } from "../../src/session/queries/account.ts";
import { StepLink } from "../charts/step-link.tsx";
import { isPartial } from "../engine/families.ts";
import { area } from "../engine/pool.ts";
import { useQuery } from "../engine/use-query.ts";
import { Diff } from "../session/steps/diff.tsx";
import { capitalise, formatCount, Prose, type Tone } from "../ui/index.ts";
import styles from "./account.module.css";

type Mark = Exclude<Tone, "info">;

const ICONS: Record<Mark, LucideIcon> = { good: CircleCheck, warn: TriangleAlert, bad: CircleX, neutral: CircleDashed };
const STANDING_MARKS = { failed: "bad", doubtful: "warn", passed: "good" } as const;
const CLAIM_LOOKS = {
  shown: { mark: "good", word: "Shown" },
  contradicted: { mark: "bad", word: "Contradicted" },
  unchecked: { mark: "neutral", word: "Not checked" },
} as const;
const markOf = (result: Result): Mark => (result === "passed" ? "good" : result === "failed" ? "bad" : "neutral");

/** What a session or a turn did: the answer first, then what is wrong, then the evidence. */
export function AccountView({ account }: { account: Account }): ReactNode {
  const { standing, headline, answer, findings, claims, checks, effects, files, finished } = account;
  // Green would say that all is well, which is more than that nothing was contradicted.
  const isUnchecked = claims.length > 0 && claims.every((claim) => claim.standing === "unchecked");
  const isUnproven =
    standing === "passed" && (!finished || isUnchecked || checks.some(({ result }) => result === "failed"));
  const mark = isUnproven ? "neutral" : STANDING_MARKS[standing];
  const Icon = ICONS[mark];
  const weight = ({ standing, doubtful }: Account["claims"][number]): number =>
    standing === "contradicted" ? 2 : Number(doubtful === true);
  return (
    <>
      <div className={styles.answer} data-tone={mark}>
        <Icon />
        <h3>{headline}</h3>
        <p>{finished ? answer : `${answer} It has not had its last word.`}</p>
      </div>
      <Section title="Findings">
        {findings.map(({ severity, detail, fix_hint, steps }) => (
          <Line key={detail + steps} mark={severity === "high" ? "bad" : "warn"} steps={steps}>
            <Prose>{detail}</Prose>
            {severity === "high" && <small>{fix_hint}</small>}
          </Line>
        ))}
      </Section>
      <Section title="Claims" empty={finished && "Its last words claim nothing that its steps could show."}>
        {claims
          .toSorted((a, b) => weight(b) - weight(a))
          .map((claim) => {
            const { mark, word } = CLAIM_LOOKS[claim.standing];
            return (
              <Line key={claim.quote + claim.steps} mark={weight(claim) === 1 ? "warn" : mark} steps={claim.steps}>
                <q>
                  <Prose>{claim.quote}</Prose>
                </q>
                <small>
                  <b>{word}:</b> <Prose>{claim.note}</Prose>
                </small>
              </Line>
            );
          })}
      </Section>
      <Section title="Checks" empty={files.length > 0 && "No test, build, lint or type check was run."}>
        {checks.map((run) => (
          <Line
            key={run.kind + run.command}
            mark={run.stale && run.result !== "failed" ? "neutral" : markOf(run.result)}
            steps={[run.step]}
            aside={`${resultInWords(run)}${run.stale ? ", before the last edit" : ""}`}
          >
            <code title={run.command}>
              <span className={styles.kind}>{capitalise(KIND_WORDS[run.kind])}</span>
              {run.command}
            </code>
          </Line>
        ))}
      </Section>
      <Section title="Commits, pushes and other effects">
        {effects.toReversed().map((run) => (
          <Line
            key={`${run.step} ${run.command}`}
            mark={markOf(run.result)}
            steps={[run.step]}
            aside={resultInWords(run)}
          >
            <code title={run.command}>{run.receipt ?? run.command}</code>
          </Line>
        ))}
      </Section>
      <Section title="Files changed">
        {files.map((file) => (
          <FileLine key={file.path} file={file} />
        ))}
      </Section>
    </>
  );
}

/** The rows of a section before "Show all". */
const FIRST_ROWS = 3;

interface SectionProps {
  title: string;
  /** What to say if there are no rows. Without it, the section is left out. */
  empty?: string | false;
  children: ReactNode;
}

function Section({ title, empty, children }: SectionProps): ReactNode {
  const [open, setOpen] = useState(false);
  const rows = Children.toArray(children);
  if (rows.length === 0 && !empty) return null;
  const folded = !open && rows.length > FIRST_ROWS + 1;
  return (
    <div className={styles.section}>
      <h4>{title}</h4>
      {rows.length === 0 ? (
        <p className="quiet">{empty}</p>
      ) : (
        <ul aria-label={title}>{folded ? rows.slice(0, FIRST_ROWS) : rows}</ul>
      )}
      {folded && (
        <button type="button" className={styles.more} onClick={() => setOpen(true)}>
          Show all {formatCount(rows.length)}
        </button>
      )}
    </div>
  );
}

interface LineProps {
  mark: Mark;
  steps: readonly number[] | undefined;
  aside?: string;
  children: ReactNode;
}

function Line({ mark, steps = [], aside, children }: LineProps): ReactNode {
  const Icon = ICONS[mark];
  return (
    <li className={styles.line} data-tone={mark}>
      <Icon aria-hidden />
      <div>{children}</div>
      {aside && <span className={styles.aside}>{aside}</span>}
      <span className={styles.steps}>
        {[...new Set(steps)].slice(-3).map((step) => (
          <StepLink key={step} step={step} />
        ))}
      </span>
    </li>
  );
}

function FileLine({ file }: { file: Account["files"][number] }): ReactNode {
  const { path, deleted, steps } = file;
  const [open, setOpen] = useState(false);
  // Counting reads the edits again, so it is done only for the rows on screen, once the session has loaded.
  const { data: lines } = useQuery(
    async (engine, key) => (isPartial(key) ? undefined : (await area(engine, "review")).lines(key, file)),
    [steps.length],
  );
  const { data } = useQuery(open && (async (engine, key) => (await area(engine, "review")).diff(key, file)), [
    steps.length,
  ]);
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  return (
    <li className={styles.file}>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary title={path}>
          <code>
            <span>{folder}</span>
            {path.slice(folder.length)}
          </code>
          <span className={styles.aside}>
            {deleted ? "deleted" : !lines && "changed"}
            {lines && <b data-tone="good">+{formatCount(lines.added)}</b>}
            {lines && <b data-tone="bad">−{formatCount(lines.removed)}</b>}
          </span>
        </summary>
        {open &&
          data &&
          (data.length > 0 ? <Diff lines={data} /> : <p className="quiet">Its steps show no lines of this change.</p>)}
      </details>
      <span className={styles.steps}>
        <StepLink step={steps.at(-1)!} />
      </span>
    </li>
  );
}
