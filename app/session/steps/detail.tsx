import { Download, Maximize2 } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { StepDetail } from "../../../src/session/queries/detail.ts";
import type { SessionSummary } from "../../../src/session/session.ts";
import { StepLink } from "../../charts/step-link.tsx";
import { ask } from "../../engine/families.ts";
import { area } from "../../engine/pool.ts";
import { useQuery } from "../../engine/use-query.ts";
import { useKeys } from "../../shell/keys.ts";
import { usePacedCursor } from "../../stores/sessions.ts";
import { Badge, Button, Dialog, download, formatCompact, formatDuration, Notice } from "../../ui/index.ts";
import { useViewing } from "../viewing.ts";
import styles from "./detail.module.css";
import { DiffLines } from "./diff.tsx";
import { spansOf } from "./markdown.ts";
import { relativeTo, signOf } from "./status.ts";

const PACE_MS = 130;

async function saveWhole(key: string, step: number): Promise<void> {
  const whole = await ask(key, async (engine) => (await area(engine, "detail")).wholeStep(key, step));
  download(`step-${step}.txt`, whole);
}

function Words({ text, thinking }: { text: string; thinking?: boolean | undefined }): ReactNode {
  return (
    <p className={styles.words} data-thinking={thinking || undefined}>
      {spansOf(text.trim()).map(({ text, kind: Tag }, index) =>
        // biome-ignore lint/suspicious/noArrayIndexKey: pieces of text have no other identity
        Tag === "plain" ? text : <Tag key={index}>{text}</Tag>,
      )}
    </p>
  );
}

function Facts({ detail, agent }: { detail: StepDetail; agent: string | undefined }): ReactNode {
  const { word, tone, icon } = signOf(detail.status, detail.surprise);
  const { time, duration, tokens } = detail;
  const facts = [
    agent,
    time !== undefined && new Date(time).toLocaleTimeString(),
    duration !== undefined && formatDuration(duration),
    tokens !== undefined && `${formatCompact(tokens)} tokens`,
  ];
  return (
    <>
      <Badge tone={tone} icon={icon}>
        {word}
      </Badge>
      <p>{facts.filter(Boolean).join(" · ")}</p>
    </>
  );
}

export function Body({ detail, session }: { detail: StepDetail; session: SessionSummary }): ReactNode {
  const { words, command, path, changes, fields, output, sameErrorAs } = detail;
  return (
    <>
      {words.map(({ text, thinking }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: pieces of text have no other identity
        <Words key={index} text={text} thinking={thinking} />
      ))}
      <div className={styles.block}>
        {command ? (
          <pre className={styles.command}>{command}</pre>
        ) : (
          path && <pre className={styles.path}>{relativeTo(session.cwd, path)}</pre>
        )}
        {changes.length > 0 && <DiffLines lines={changes} />}
        {fields.length > 0 && (
          <dl className={styles.fields}>
            {fields.map(([name, text]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{text}</dd>
              </div>
            ))}
          </dl>
        )}
        {(output || detail.status !== "pending") && (
          <pre className={styles.output}>{output.trimEnd() || <i>No output</i>}</pre>
        )}
      </div>
      {(detail.surprise ?? detail.status) === "failed" && sameErrorAs.length > 0 && (
        <p className={styles.repeats}>
          Same error as
          {sameErrorAs.map((step) => (
            <StepLink key={step} step={step} />
          ))}
        </p>
      )}
      {detail.abridged && (
        <Button small icon={Download} onClick={() => saveWhole(session.key, detail.step)}>
          Shortened here. Save the whole step
        </Button>
      )}
    </>
  );
}

/** The page uses these keys too, but they belong to a text that has the focus. */
function keepScrollKeys(event: KeyboardEvent): void {
  if ([" ", "Home", "End"].includes(event.key)) event.stopPropagation();
}

/** Scrolls from the keyboard. It starts at the top for each `subject`, and keeps the focus. */
function Scroller({ subject, children }: { subject: string; children: ReactNode }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  // Setting `scrollTop` lays the page out, which a scrub should not pay for at every step.
  const scrolled = useRef(false);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new subject is the reason to scroll
  useLayoutEffect(() => {
    if (scrolled.current) element.current!.scrollTop = 0;
  }, [subject]);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the browser does the scrolling
    <div
      ref={element}
      className={styles.body}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
      tabIndex={0}
      data-first-focus
      onKeyDown={keepScrollKeys}
      onScroll={({ currentTarget }) => {
        scrolled.current = currentTarget.scrollTop > 0;
      }}
    >
      {children}
    </div>
  );
}

/** The cursor's step in full, or the note or turn that was chosen. */
export function Detail({ session, agents }: { session: SessionSummary; agents: string[] }): ReactNode {
  const step = usePacedCursor(PACE_MS);
  const note = useViewing((viewing) => viewing.note);
  // A live session's next step must not replace the one that is being read.
  const [enlarged, setEnlarged] = useState<{ title: string; content: ReactNode }>();
  const { data, error } = useQuery(
    (step > 0 || note !== undefined) &&
      (async (engine, key) => {
        const read = await area(engine, "detail");
        if (!note) return read.step(key, step);
        const reply = note.reply === undefined ? undefined : await read.note(key, note.reply);
        return { ...note, text: await read.note(key, note.index), reply };
      }),
    [step, note],
  );
  const isNote = data && "title" in data;
  const title = isNote ? data.title : data ? `Step ${data.step} · ${data.name}` : "";
  const content = isNote ? (
    <>
      <Words text={data.text} />
      {data.reply !== undefined && (
        <>
          <h4 className={styles.reply}>Reply</h4>
          <Words text={data.reply} />
        </>
      )}
    </>
  ) : (
    data && <Body detail={data} session={session} />
  );
  const enlarge = (): void => data && setEnlarged({ title, content });
  useKeys({ e: enlarge });
  if (step === 0 && !note) return null;
  return (
    <article aria-label="Selected step" className={styles.detail}>
      {data && (
        <div className={styles.heading}>
          <h3>{title}</h3>
          {!isNote && <Facts detail={data} agent={data.agent > 0 ? agents[data.agent] : undefined} />}
          <Button small variant="ghost" icon={Maximize2} label="Enlarge" aria-keyshortcuts="e" onClick={enlarge} />
        </div>
      )}
      <Scroller subject={isNote ? String(data.index) : title}>
        {error && (
          <Notice tone="warn">
            This text cannot be shown: {error}. If the file has changed or moved, open it again.
          </Notice>
        )}
        {content}
      </Scroller>
      {enlarged && (
        <Dialog title={enlarged.title} wide="full" onClose={() => setEnlarged(undefined)}>
          <Scroller subject={enlarged.title}>{enlarged.content}</Scroller>
        </Dialog>
      )}
    </article>
  );
}
