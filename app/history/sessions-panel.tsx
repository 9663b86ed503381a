import { X } from "lucide-react";
import type { ReactNode } from "react";
import { dollars } from "../../src/runs/history/figures.ts";
import type { HistoryReport } from "../../src/runs/history/history.ts";
import { type HistoryFilter, MOST_COUNTED, PAGE_ROWS, type SessionPage } from "../../src/runs/history/listing.ts";
import { isToFix, markOf, type RecurringProblem } from "../../src/runs/history/problems.ts";
import { NO_MODEL, type SessionRow } from "../../src/runs/history/session-row.ts";
import { MEASURE_WORDS, type TrendMeasure } from "../../src/runs/history/trends.ts";
import { usePendingWords } from "../live/store.ts";
import { type FieldChanges, queryWith, useFields } from "../stores/fields.ts";
import { go } from "../stores/place.ts";
import { Badge, Button, formatCount, formatDay, Notice, Panel, plural, Row, Table } from "../ui/index.ts";
import { SessionLink } from "./links.tsx";
import styles from "./sessions.module.css";
import { type Origin, useSessionPage } from "./source.ts";

type Page = SessionPage & { rows: (SessionRow & { step?: number })[] };

const TAG_WORDS: Record<string, string> = {
  "by-week": "Week of",
  "by-project": "Project",
  "by-model": "Mostly",
  "spent-day": "Spent tokens on",
  "spent-project": "Spent tokens in",
  "spent-model": "Used",
  "spent-agent": "Agent",
  "spent-subAgents": "Used",
};

function wordsOf(tag: string): string {
  const [kind, name] = [tag.slice(0, tag.indexOf(":")), tag.slice(tag.indexOf(":") + 1)];
  if (kind === "has") return `With ${MEASURE_WORDS[name as TrendMeasure]?.toLowerCase() ?? name}`;
  return `${TAG_WORDS[kind] ?? kind} ${kind === "spent-subAgents" ? name.toLowerCase() : name}`;
}

const PROBLEM_SETS = new Map<string, [words: string, test: (problem: RecurringProblem) => boolean]>([
  ["fixable", ["With a problem that you can fix", isToFix]],
  ["all", ["With a recurring problem", ({ kind }) => kind !== "rework"]],
]);

/** The report holds every session of its problems. Each opens at the step of the worst one. */
function pageOfProblem({ list, problems }: HistoryReport, name: string, from = 0): Page {
  const test = PROBLEM_SETS.get(name)?.[1] ?? ((problem) => markOf(problem) === name);
  const spots = problems.filter(test).flatMap(({ examples }) => examples);
  const steps = [...new Map(spots.reverse().map(({ session, step }) => [session, step]))].sort(([a], [b]) => b - a);
  const rows = steps.slice(from, from + PAGE_ROWS).map(([session, step]) => ({ ...list[session]!, step }));
  return { rows, count: steps.length, next: from + PAGE_ROWS < steps.length ? from + PAGE_ROWS : undefined };
}

const TIME = new Intl.DateTimeFormat(undefined, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

/** A column that no session of the page fills is left out. */
function Rows({ rows }: Page): ReactNode {
  const days = rows.map(({ startedAt }) => (startedAt === undefined ? "No date" : formatDay(startedAt)));
  const [hasModels, hasCosts] = [rows.some(({ model }) => model !== NO_MODEL), rows.some(({ cost }) => cost !== null)];
  return (
    <Table label="Sessions">
      <thead>
        <tr className={styles.session}>
          <th colSpan={2}>Began</th>
          <th>Session</th>
          <th>Project</th>
          {hasModels && <th className={styles.model}>Model</th>}
          <th>Verdict</th>
          <th data-numeric>Steps</th>
          {hasCosts && <th data-numeric>Cost</th>}
        </tr>
      </thead>
      <tbody>
        {rows.map((session: Page["rows"][0], at) => (
          <tr key={session.key} className={styles.session} data-same-day={days[at] === days[at - 1] || undefined}>
            <td className={styles.day}>{days[at]}</td>
            <td className={styles.time}>{session.startedAt !== undefined && TIME.format(session.startedAt)}</td>
            <td className={styles.title}>
              <SessionLink session={session} step={session.step} />
            </td>
            <td className={styles.project} title={session.project}>
              {session.project}
            </td>
            {hasModels && (
              <td className={styles.model} title={session.model}>
                {session.model}
              </td>
            )}
            <td>
              <Badge tone={session.verdict.tone}>{session.verdict.word}</Badge>
            </td>
            <td className={styles.steps} data-numeric>
              {formatCount(session.steps)}
            </td>
            {hasCosts && <td data-numeric>{session.cost === null ? "–" : dollars(session.cost)}</td>}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function List({ page, problem, error }: { page: Page | undefined; problem?: string; error?: string }): ReactNode {
  const fields = useFields();
  const [tags, from] = [fields.getAll("with"), fields.get("from")];
  const turn = (changes: FieldChanges) => (): void => go({ query: queryWith({ from: undefined, ...changes }) });

  const pending = usePendingWords();
  const chips = [
    ...tags.map((tag) => [wordsOf(tag), turn({ with: tags.filter((other) => other !== tag) })] as const),
    ...(problem === undefined ? [] : [[problem, turn({ problem: undefined })] as const]),
  ];
  const count =
    page && (page.count > MOST_COUNTED ? `Over ${plural(MOST_COUNTED, "session")}` : plural(page.count, "session"));
  return (
    <div className={styles.list}>
      {error && <Notice tone="bad">{error}</Notice>}
      <Panel
        flush
        title="Sessions"
        about={count ? `${count}${page.count > 1 ? ", the latest first" : ""}.` : pending}
        actions={chips.map(([words, remove]) => (
          <Button key={words} small icon={X} label={`Remove the filter: ${words}`} onClick={remove}>
            {words}
          </Button>
        ))}
      >
        {page && page.rows.length > 0 && <Rows {...page} />}
      </Panel>
      <Row>
        {from && <Button onClick={turn({})}>Latest</Button>}
        {page?.next !== undefined && <Button onClick={turn({ from: page.next })}>Older</Button>}
      </Row>
    </div>
  );
}

export function TaggedSessions({ origin, filter }: { origin: Origin; filter: HistoryFilter }): ReactNode {
  const fields = useFields();
  const from = Number(fields.get("from")) || undefined;
  const { data, error } = useSessionPage(origin, { ...filter, tags: fields.getAll("with"), from });
  return <List page={data} error={error} />;
}

export function ProblemSessions({ history, name }: { history: HistoryReport; name: string }): ReactNode {
  const page = pageOfProblem(history, name, Number(useFields().get("from")) || 0);
  const own = history.problems.find((problem) => markOf(problem) === name)?.summary.replaceAll("`", "");
  return <List page={page} problem={PROBLEM_SETS.get(name)?.[0] ?? own ?? "A problem that no longer recurs"} />;
}
