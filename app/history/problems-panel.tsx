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

const MEANINGS: Record<Filter, string> = {
  all: "Failures with one cause in several sessions of a project, worst first by what they wasted.",
  fixable: "A missing tool, a wrong command or folder, a remote out of reach: the project's set-up can end these.",
  error: "Other commands that keep failing in the same way.",
  rework: "Coming back to work that was called done.",
  refusal: "Calls that you keep turning down.",
  slip: "The agent's own mistakes, such as editing a file before reading it, or guessing at a path.",
  check: "Tests, builds and linters that often fail, as they do in ordinary work.",
  dealt: "Those that you marked, with how often they have come back since.",
};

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
      about={`${MEANINGS[filter]} ${note ?? ""}`}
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
