import {
  BellRing,
  CornerDownRight,
  Hand,
  Info,
  type LucideIcon,
  MessageSquare,
  Repeat2,
  Scale,
  User,
} from "lucide-react";
import { memo, type ReactNode } from "react";
import type { NoteRow, Row, StepRow } from "../../../src/session/queries/rows.ts";
import type { Status } from "../../../src/trace/events.ts";
import { setStep } from "../../stores/place.ts";
import { formatDuration, type Tone } from "../../ui/index.ts";
import { useViewing } from "../viewing.ts";
import styles from "./list-row.module.css";
import { withoutMarks } from "./markdown.ts";
import { relativeTo, signOf } from "./status.ts";

export const ROW_HEIGHT = 26;

const NOTES: Record<NoteRow["kind"], [title: string, icon: LucideIcon]> = {
  prompt: ["Prompt", User],
  reply: ["Reply", MessageSquare],
  compaction: ["Compaction", Info],
  interrupt: ["Interrupted", Hand],
  error: ["Error", Info],
  "orphan-result": ["Stray result", Info],
  "nested-call": ["Nested call", CornerDownRight],
  waiting: ["Waiting", Hand],
  intervention: ["Intervention", BellRing],
  opinion: ["Opinion", Scale],
  review: ["Review", Info],
  task: ["Task", Info],
};

function noteTitle({ kind, agent }: NoteRow): string {
  return kind === "prompt" && agent > 0 ? "Brief" : NOTES[kind][0];
}

/** The characters of room that a row's name needs, a sub-agent's indent included. */
export function nameWidth(row: Row): number {
  return (row.type === "step" ? row.name : noteTitle(row)).length + (row.agent > 0 ? 2 : 0);
}

export function choose(row: Row): void {
  if (row.type === "step") setStep(row.step);
  useViewing.setState({ note: row.type === "note" ? { index: row.note, title: noteTitle(row) } : undefined });
}

function StatusSign({ status, surprise }: { status: Status; surprise?: StepRow["surprise"] }): ReactNode {
  const { word, tone, icon: Icon } = signOf(status, surprise);
  return <Icon className={styles.sign} data-tone={tone} role="img" aria-label={word} />;
}

function StepCells({ row, cwd }: { row: StepRow; cwd: string | undefined }): ReactNode {
  return (
    <>
      <span className={styles.number}>{row.step}</span>
      <span className={styles.name}>{row.name}</span>
      <code className={styles.label}>{relativeTo(cwd, row.label)}</code>
      {(row.surprise ?? row.status) === "failed" && row.sameErrorAs.length > 0 && (
        <span className={styles.repeat} title={`Same error as ${row.sameErrorAs.join(", ")}`}>
          <Repeat2 /> <span>same error as {row.sameErrorAs.join(", ")}</span>
        </span>
      )}
      {row.alarm && <BellRing className={styles.sign} data-tone="bad" role="img" aria-label="Alarm" />}
      <span className={styles.duration}>{row.duration !== undefined && formatDuration(row.duration)}</span>
      <StatusSign status={row.status} surprise={row.surprise} />
    </>
  );
}

function NoteCells({ row }: { row: NoteRow }): ReactNode {
  const Icon = NOTES[row.kind][1];
  return (
    <>
      <span className={styles.number}>
        <Icon />
      </span>
      <span className={styles.name}>{noteTitle(row)}</span>
      <span className={styles.label}>
        {["reply", "prompt", "intervention"].includes(row.kind) ? withoutMarks(row.text) : row.text}
      </span>
      {row.status && <StatusSign status={row.status} />}
    </>
  );
}

interface ListRowProps {
  /** Undefined while it is being fetched. */
  row: Row | undefined;
  index: number;
  total: number;
  chosen: boolean;
  /** Of the incident that it lies in. */
  tone: Tone | undefined;
  cwd: string | undefined;
}

export const ListRow = memo(function ListRow({ row, index, total, chosen, tone, cwd }: ListRowProps): ReactNode {
  if (!row) return <div style={{ height: ROW_HEIGHT }} />;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus and takes the keys
    <div
      id={`row-${index}`}
      role="option"
      aria-selected={chosen}
      aria-posinset={index + 1}
      aria-setsize={total}
      className={styles.row}
      style={{ height: ROW_HEIGHT }}
      data-kind={row.type === "note" ? row.kind : undefined}
      data-nested={row.agent > 0 || undefined}
      data-tone={tone}
      onClick={() => choose(row)}
    >
      {row.type === "step" ? <StepCells row={row} cwd={cwd} /> : <NoteCells row={row} />}
    </div>
  );
});
