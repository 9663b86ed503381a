import type { ReactNode } from "react";
import { CLASS_WORDS, PROBLEM_CLASSES } from "../../src/runs/history/lines.ts";
import { markOf, type RecurringProblem } from "../../src/runs/history/problems.ts";
import { useLasting } from "../stores/lasting.ts";
import { Button, Panel, Segmented } from "../ui/index.ts";
import { ProblemRow, type ProblemScope } from "./problem-row.tsx";
import styles from "./problems.module.css";

const FIRST = 6;
const MORE = 30;
const FILTERS = ["all", ...PROBLEM_CLASSES, "dealt"] as const;
type Filter = (typeof FILTERS)[number];
const WORDS: Record<Filter, string> = { all: "All", ...CLASS_WORDS, dealt: "Dealt with" };

function fits(problem: RecurringProblem, filter: Filter): boolean {
  return filter === "dealt" ? problem.dealtWith !== undefined : filter === "all" || problem.class === filter;
}

type PanelProps = ProblemScope & { problems: RecurringProblem[]; note: string | undefined };

export function ProblemsPanel({ problems, note, ...scope }: PanelProps): ReactNode {
  const [chosen, setChosen] = useLasting<Filter>("kind of problem", "all");
  const [count, setCount] = useLasting("problems shown", FIRST);
  const options = FILTERS.flatMap((value) => {
    const size = problems.filter((problem) => fits(problem, value)).length;
    return size === 0 ? [] : { value, label: `${WORDS[value]} ${size}` };
  });
  const filter = options.some(({ value }) => value === chosen) ? chosen : "all";
  const shown = problems.filter((problem) => fits(problem, filter));
  return (
    <Panel
      flush
      title="Recurring problems"
      about={`Failures with one cause in several sessions of a project, worst first by what they wasted. ${note ?? ""}`}
      actions={
        options.length > 1 && (
          <Segmented label="Kind of problem" options={options} value={filter} onChange={setChosen} />
        )
      }
      empty={problems.length === 0 && "No problem recurs in two sessions of one project."}
    >
      <ol className={styles.list}>
        {shown.slice(0, count).map((problem, at) => (
          <ProblemRow key={markOf(problem)} problem={problem} isFirst={at === 0} {...scope} />
        ))}
      </ol>
      {shown.length > count && (
        <div className={styles.more}>
          <Button small variant="ghost" onClick={() => setCount(count + MORE)}>
            {shown.length - count} more
          </Button>
        </div>
      )}
    </Panel>
  );
}
