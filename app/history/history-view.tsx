import type { ReactNode } from "react";
import { amountOf, compact, latestNote, percent, timeSpent } from "../../src/runs/history/figures.ts";
import type { HistoryReport } from "../../src/runs/history/history.ts";
import { isToFix } from "../../src/runs/history/problems.ts";
import { hasServer } from "../live/server.ts";
import { useLive, usePendingWords } from "../live/store.ts";
import { queryWith, setFields, useFields } from "../stores/fields.ts";
import { go } from "../stores/place.ts";
import { useSessions } from "../stores/sessions.ts";
import { formatCount, Notice, plural, Segmented, Stat, Stats, View } from "../ui/index.ts";
import { type Behind, changesFor } from "./address.ts";
import { CostPanel } from "./cost-panel.tsx";
import styles from "./history.module.css";
import { Figure, ListContext } from "./links.tsx";
import { ProblemsPanel } from "./problems-panel.tsx";
import { ReadingProgress } from "./reading-progress.tsx";
import { ProblemSessions, TaggedSessions } from "./sessions-panel.tsx";
import { openKeys, useHistory } from "./source.ts";
import { TrendsPanel } from "./trends-panel.tsx";

const TABS = ["overview", "sessions"] as const;
const PERIODS = [...[7, 30, 90].map((value) => ({ value, label: `${value} days` })), { value: 0, label: "All time" }];
const ORIGINS = [
  { value: "files", label: "Opened files" },
  { value: "server", label: "All followed" },
] as const;

function Totals({ history }: { history: HistoryReport }): ReactNode {
  const { sessions, list, steps, bill, problems, inProblems, inIncidents } = history;
  const fixable = problems.filter(isToFix);
  const hit = new Set(fixable.flatMap(({ examples }) => examples.map(({ session }) => session)));
  const seconds = problems.reduce((sum, { spent }) => sum + spent.seconds, 0);
  const part = (label: string, spent: typeof inProblems, behind: Behind, hints: (string | false)[]): ReactNode => (
    <Stat
      label={label}
      value={spent.sessions === 0 ? "Nothing" : <Figure {...behind}>{spent.tokens > 0 ? amountOf(spent) : "–"}</Figure>}
      hint={hints.filter(Boolean).join(", ")}
    />
  );
  const shareOf = ({ tokens }: typeof inProblems): string | false =>
    tokens > 0 && `${percent(tokens / bill.tokens)} of tokens`;
  const inLatest = sessions > list.length && `in the latest ${formatCount(list.length)}`;
  return (
    <div className={styles.totals}>
      <Stats>
        <Stat
          label="You can fix"
          value={<Figure problem="fixable">{plural(fixable.length, "problem")}</Figure>}
          hint={`in ${formatCount(hit.size)} of ${plural(list.length, "session")}`}
        />
        {part("In recurring problems", inProblems, { problem: "all" }, [
          inLatest || shareOf(inProblems),
          seconds > 0 && timeSpent(seconds),
        ])}
        {part("In incidents", inIncidents, { with: ["has:incidents"] }, [
          shareOf(inIncidents),
          plural(inIncidents.sessions, "session"),
        ])}
        <Stat
          label="Cost at API prices"
          value={<Figure>{bill.cost === null ? "Unknown" : amountOf(bill)}</Figure>}
          hint={`${bill.tokens > 0 ? `${compact(bill.tokens)} tokens, ` : ""}${plural(steps, "step")}`}
        />
      </Stats>
    </div>
  );
}

/** A period is whole days, today among them. */
const startOf = (days: number): number =>
  new Date(new Date().setHours(0, 0, 0, 0)).setDate(new Date().getDate() - days + 1);

export default function HistoryView(): ReactNode {
  const fields = useFields();
  const hasFiles = useSessions((sessions) => openKeys(sessions).length > 0);
  const unread = useLive((live) => live.unread);
  const pending = usePendingWords();
  const origin = hasServer && (!hasFiles || fields.get("of") === "server") ? "server" : "files";
  const days = PERIODS.find(({ value }) => value === Number(fields.get("days")))?.value ?? 0;
  const [project, problem] = [fields.get("project") ?? undefined, fields.get("problem")];
  const tab = fields.get("tab") === "sessions" ? "sessions" : "overview";
  const filter = { since: days ? startOf(days) : undefined, project };
  const [{ data, error }, refresh] = useHistory(origin, filter);
  const set = (name: string, value: string | number): void => setFields({ [name]: value, from: undefined });
  const actions = (
    <>
      <Segmented
        label="Screen"
        options={TABS}
        value={tab}
        onChange={(next) => go({ query: queryWith(changesFor(next === "sessions" ? {} : undefined)) })}
      />
      {hasServer && hasFiles && (
        <Segmented label="Which sessions" options={ORIGINS} value={origin} onChange={(of) => set("of", of)} />
      )}
      <select
        aria-label="Project"
        className={styles.project}
        value={project ?? ""}
        onChange={({ target }) => set("project", target.value)}
      >
        <option value="">All projects</option>
        {[...new Set([...(data?.projects ?? []), ...(project ? [project] : [])])].map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
      <Segmented label="Period" options={PERIODS} value={days} onChange={(value) => set("days", value)} />
    </>
  );
  return (
    <View
      title="History"
      about="What keeps going wrong, what it costs, and the line that would stop it."
      actions={actions}
    >
      {error && <Notice tone="bad">{error}</Notice>}
      {origin === "server" && unread > 0 && (
        <Notice>Still reading {plural(unread, "file")}. The figures will grow.</Notice>
      )}
      {!data && !error && (tab === "overview" || problem) && <p className="quiet">{pending}</p>}
      {!data && !error && origin === "files" && <ReadingProgress />}
      {data?.sessions === 0 && (
        <Notice>
          {data.projects.length > 0
            ? "No session fits this project and period."
            : "There is no history yet. Drop a folder of sessions here, such as ~/.claude/projects."}
        </Notice>
      )}
      {data && data.sessions > 0 && tab === "overview" && (
        <ListContext value={data.list}>
          <Totals history={data} />
          <ProblemsPanel
            problems={data.problems}
            note={latestNote(data)}
            origin={origin}
            since={filter.since}
            onChange={refresh}
          />
          <CostPanel history={data} />
          <TrendsPanel trends={data.trends} />
        </ListContext>
      )}
      {tab === "sessions" && data?.sessions !== 0 && !problem && <TaggedSessions origin={origin} filter={filter} />}
      {tab === "sessions" && data && problem && <ProblemSessions history={data} name={problem} />}
    </View>
  );
}
