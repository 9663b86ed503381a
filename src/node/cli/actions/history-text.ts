import { amountOf, compact, latestNote, percent, spentOnProblem, unpricedNote } from "../../../runs/history/figures.ts";
import type { HistoryReport } from "../../../runs/history/history.ts";
import { CLASS_WORDS } from "../../../runs/history/lines.ts";
import { type RecurringProblem, sinceDealtWith } from "../../../runs/history/problems.ts";
import { SLICINGS, type Slice } from "../../../runs/history/spending.ts";
import { describeChange, MEASURE_WORDS, MEASURES, type TrendRow } from "../../../runs/history/trends.ts";
import { clip } from "../../../trace/clip.ts";
import { markdownTable, plain, prose } from "../../../trace/markdown.ts";
import { plural } from "../../../trace/plural.ts";
import { columns, paragraphs } from "../terminal.ts";

const PROBLEMS_SHOWN = 5;
const SLICES_SHOWN = 3;
const WEEKS_SHOWN = 4;
const ERROR_WIDTH = 100;
const NO_PROBLEMS = "No problem recurs in two sessions of one project.";
const SLICING_WORDS = { day: "Day", project: "Project", model: "Model", agent: "Agent", subAgents: "Spent by" };

/** `quote` is for the notes, which name models as the traces do. */
function headline(history: HistoryReport, quote = (text: string): string => text): string[] {
  const { sessions, steps, span, bill, inIncidents, inProblems } = history;
  const days = span ? `, ${span.join(" to ")}` : "";
  const tokens = bill.tokens > 0 ? `${compact(bill.tokens)} tokens` : "tokens unknown";
  const cost = bill.cost === null ? "cost unknown" : `${amountOf(bill)} (an estimate at API prices)`;
  const lost = `In recurring problems: ${amountOf(inProblems)}. In incidents: ${amountOf(inIncidents)}.`;
  return [
    `${plural(sessions, "session")}${days} · ${plural(steps, "step")} · ${tokens} · ${cost}`,
    ...(bill.tokens > 0 ? [lost.replaceAll(/ 0 tokens/g, " nothing")] : []),
    ...[unpricedNote(history) ?? [], latestNote(history) ?? []].flat().map((note) => quote(note)),
  ];
}

function factsOf(problem: RecurringProblem): string {
  const { dealtWith, sessions, projectSessions } = problem;
  const share = dealtWith ? `dealt with: ${sinceDealtWith(dealtWith)}` : `${sessions} of ${projectSessions} sessions`;
  return `${CLASS_WORDS[problem.class]} · ${share} · ${spentOnProblem(problem)}`;
}

function trendCells(row: TrendRow): string[] {
  const rates = MEASURES.map((measure) => {
    const { sessions, lower, upper } = row[measure];
    return `${percent(sessions / row.sessions)} (${Math.round(100 * lower)}–${percent(upper)})`;
  });
  return [row.name, String(row.sessions), ...rates];
}

const trendTable = (name: string, rows: readonly TrendRow[]): string[][] => [
  [name, "Sessions", ...Object.values(MEASURE_WORDS)],
  ...rows.map(trendCells),
];

/** The report as one screen. */
export function historyScreen(history: HistoryReport): string {
  const { problems, spending, trends } = history;

  const worst = problems.slice(0, PROBLEMS_SHOWN).flatMap((problem, at) => {
    const [way] = problem.worked;
    const next = problem.fix
      ? `Add: ${problem.fix}`
      : way && `Worked ${way.times} of ${problem.times} times: ${way.text}`;
    const details = [clip(problem.error, ERROR_WIDTH), factsOf(problem), next].filter(Boolean);
    return [`${at + 1}. ${problem.project}: ${problem.summary}`, ...details.map((line) => `   ${line}`)];
  });
  const more = problems.length - PROBLEMS_SHOWN;
  const money = SLICINGS.filter((by) => spending[by].length > 1).map((by) => {
    const slices = by === "day" ? spending.day.slice(-SLICES_SHOWN) : spending[by].slice(0, SLICES_SHOWN);
    return [SLICING_WORDS[by], slices.map((slice) => `${slice.name} ${amountOf(slice)}`).join(" · ")];
  });
  const weeks = trends.week.length > 1 ? columns(trendTable("Week of", trends.week.slice(-WEEKS_SHOWN)), "") : [];
  return paragraphs(
    headline(history),
    problems.length === 0 ? [NO_PROBLEMS] : worst,
    more > 0 ? [`${more} more: --markdown lists all, and --project NAME those of one project.`] : [],
    columns(money, ""),
    [...weeks, ...(trends.change ? [describeChange(trends.change)] : [])],
  );
}

/** A row's name may come from a trace. Its other cells are figures. */
const table = (rows: readonly string[][]): string =>
  markdownTable(rows.map(([name, ...figures]) => [plain(name!), ...figures]));

function problemMarkdown(problem: RecurringProblem, { list }: HistoryReport): string {
  const { session, step } = problem.examples[0]!;
  return [
    `### ${plain(problem.project)}: ${prose(problem.summary)}`,
    ...(problem.error ? [`    ${problem.error.replace(/\s+/g, " ")}`] : []),
    [
      `- ${factsOf(problem)}`,
      `- Latest: ${plain(list[session]!.id)}, step ${step}`,
      ...problem.worked.map(({ text, times }) => `- Worked ${times} of ${problem.times} times: ${prose(text)}`),
      ...(problem.fix ? [`- **Add to CLAUDE.md or AGENTS.md:** ${prose(problem.fix)}`] : []),
    ].join("\n"),
  ].join("\n\n");
}

/** The whole report. */
export function historyMarkdown(history: HistoryReport): string {
  const { problems, spending, trends } = history;

  const cells = (slice: Slice): string[] => [
    slice.name,
    compact(slice.tokens),
    slice.cost === null ? "unknown" : amountOf(slice),
  ];
  return [
    "# History",
    ...headline(history, plain),
    "## Recurring problems",
    ...(problems.length === 0 ? [NO_PROBLEMS] : problems.map((problem) => problemMarkdown(problem, history))),
    "## Cost",
    ...SLICINGS.map((by) => table([[SLICING_WORDS[by], "Tokens", "Cost"], ...spending[by].map(cells)])),
    "## Trends",
    "The share of sessions in which each happened, with its 95% interval.",
    ...(trends.change ? [plain(describeChange(trends.change))] : []),
    table(trendTable("Week of", trends.week)),
    table(trendTable("Project", trends.project)),
    table(trendTable("Model", trends.model)),
  ].join("\n\n");
}
