/** The gate and the comparison in words, the same on the command line, in reports and on the page. */
import { DEFAULT_MODEL } from "../health/model.ts";
import type { Settings } from "../monitor/settings.ts";
import { plural } from "../trace/plural.ts";
import type { Batch, JudgedRun } from "./batch.ts";
import type { ViolationCause } from "./causes.ts";
import { MEASURES, type Measure, type RunComparison } from "./compare.ts";
import type { BatchVerdict } from "./gate.ts";
import type { GateReport } from "./release-gate.ts";

const figure = (value: number, digits = 3): string =>
  value.toLocaleString(
    "en",
    Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits },
  );

/** Keeps more digits above 99%, so that 99.9% is not shown as 100%. */
export const percent = (share: number): string => `${figure(100 * share, share > 0.99 ? 4 : 2)}%`;

export function explainGate({ decision, used, cleanRunsNeeded, rate }: GateReport): string {
  const retried = used > rate.samples;
  const after = `after ${plural(used, "run")}${retried ? ` of ${plural(rate.samples, "task")}` : ""}`;
  if (decision !== "undecided") return `${decision === "accept" ? "Accepted" : "Rejected"} ${after}`;
  return `Undecided ${after}: ${plural(cleanRunsNeeded!, `more clean ${retried ? "task" : "run"}`)} would accept`;
}

export function explainRate({ violating, used, rate }: BatchVerdict): string {
  return `${plural(violating, "violation")} in ${plural(used, "run")}; the rate is ${percent(rate.lower)} to ${percent(rate.upper)} (95% credible).`;
}

/** Every setting that is not the default and can change a verdict. `modelName` is the file of a model of one's own. */
export function unusualSettings(
  settings: Settings,
  ignore: readonly ViolationCause[] = [],
  modelName?: string,
): string[] {
  const { model, budget, costs = "general", planner = "grid", rules } = settings;
  const own = (given: object): string =>
    Object.entries(given)
      .map(([name, cost]) => `${name} ${figure(cost)}`)
      .join(", ");
  const usualBudget = (model ?? DEFAULT_MODEL).calibration.budget;
  return [
    model && (modelName ? `the model ${modelName}` : "a model of your own"),
    budget !== undefined && budget !== usualBudget && `a false-alarm budget of ${percent(budget)}`,
    costs !== "general" && (typeof costs === "string" ? `${costs} costs` : `costs of your own (${own(costs)})`),
    planner !== "grid" && `the ${planner} planner`,
    rules && (rules.name ? `the rules "${rules.name}"` : "your rules"),
    ignore.length > 0 && `these causes ignored: ${ignore.join(", ")}`,
  ].filter((text) => typeof text === "string");
}

export function explainSettings(unusual: readonly string[]): string[] {
  return unusual.length > 0 ? [`Judged with ${unusual.join("; ")}.`] : [];
}

/** What was left out of a batch, and where its outcomes came from. */
export function batchRemarks({ leftOut: { copies, scripted, idle }, tables }: Batch): string[] {
  const left = [
    copies > 0 && (copies === 1 ? "1 copy of another run" : `${figure(copies)} copies of other runs`),
    scripted > 0 && plural(scripted, "scripted example"),
    idle > 0 && `${plural(idle, "session")} without steps`,
  ].filter(Boolean);
  return [
    ...(left.length > 0 ? [`Left out: ${left.join(", ")}.`] : []),
    ...tables.map(({ name, rows, matched }) =>
      matched === rows
        ? `Outcomes from ${name}.`
        : `Outcomes from ${name}: ${figure(matched)} of its ${plural(rows, "row")} ${matched === 1 ? "names" : "name"} one of these runs.`,
    ),
  ];
}

/** What a reader must know to trust the gate's verdict. */
export function gateRemarks(verdict: BatchVerdict, runs: readonly JudgedRun[]): string[] {
  const unscored = runs.filter(({ passed }) => passed === undefined).length;
  const versions = new Set(runs.flatMap(({ agentVersion }) => agentVersion ?? [])).size;
  const { used, rate, cautiousViolations } = verdict;
  return [
    used > rate.samples &&
      `Retries are not independent, so each task counts once, by the share of its runs that violated: ${figure(rate.violations)} in ${plural(rate.samples, "task")}.`,
    verdict.decision !== "reject" &&
      cautiousViolations > rate.violations &&
      `Some tasks with a violation got extra runs. Those cannot help to accept, and without them the count is ${figure(cautiousViolations)}.`,
    unscored > 0 &&
      `${unscored === runs.length ? "No run has an outcome" : `No outcome is known for ${plural(unscored, "run")}`}, so a wrong answer from tidy work goes unseen.`,
    versions > 1 && `These runs come from ${versions} versions of the agent. The verdict is on the mixture.`,
  ].filter((text) => typeof text === "string");
}

const MEASURE_NAMES: Record<Measure, string> = {
  passRate: "Pass rate",
  cleanRate: "Clean runs",
  incidents: "Incidents a run",
  steps: "Steps a run",
  tokens: "Tokens a run",
  cost: "Cost a run",
};

export interface ChangeRow {
  measure: Measure;
  name: string;
  /** The first, the second, the change and its interval. */
  cells: [string, string, string, string];
}

export function changeRows({ changes }: RunComparison): ChangeRow[] {
  return MEASURES.flatMap((measure) => {
    if (!changes[measure]) return [];
    const { first, second, change, interval } = changes[measure];
    const isRate = measure === "passRate" || measure === "cleanRate";
    const size = (value: number): string =>
      isRate ? (100 * value).toFixed(1) : `${measure === "cost" ? "$" : ""}${figure(Number(value.toFixed(4)))}`;
    const level = (value: number): string => size(value) + (isRate ? "%" : "");
    const signed = (value: number): string => `${value > 0 ? "+" : value < 0 ? "−" : ""}${size(Math.abs(value))}`;
    const range = interval ? interval.map(signed).join(" to ") : "too few runs to tell";
    const cells: ChangeRow["cells"] = [level(first), level(second), signed(change) + (isRate ? " points" : ""), range];
    return { measure, name: MEASURE_NAMES[measure], cells };
  });
}

export function explainComparison(comparison: RunComparison): string {
  const { verdict, decidedBy, pairs, pairedBy, tooFew } = comparison;
  const row = changeRows(comparison).find(({ measure }) => measure === decidedBy);
  if (!row) {
    return `Unclear: too few runs to tell. The two share no task${pairs.length > 0 ? " with an outcome on both sides" : ""}.`;
  }
  const what = decidedBy === "passRate" ? "The pass rate" : "The share of clean runs";
  const over = pairedBy ? ` on ${plural(pairs.length, "shared task")}` : "";
  const moved = `${what} went from ${row.cells[0]} to ${row.cells[1]}${over}.`;
  if (verdict !== "unclear") return `The second is ${verdict}. ${moved}`;
  return `Unclear: too few runs to tell${tooFew ? "" : " a change this small from chance"}. ${moved}`;
}

export function comparisonRemarks(comparison: RunComparison): string[] {
  const { pairedBy, pairs, unpaired, unknown, decidedBy, onlyFirstPassed, onlySecondPassed } = comparison;
  const both = ([first, second]: [number, number]): string =>
    `${plural(first, "run")} of the first and ${figure(second)} of the second`;
  const did = decidedBy === "passRate" ? "passed" : "was clean on";
  return [
    pairs.length > 0 &&
      `Only the first ${did} ${plural(onlyFirstPassed, "task")}, and only the second ${figure(onlySecondPassed)}.`,
    decidedBy === "cleanRate" &&
      comparison.changes.cleanRate !== undefined &&
      "Outcomes are not known on both sides, so clean runs decide: those with no other cause for a violation.",
    pairedBy === null &&
      "The runs could not be paired, so they are compared as two groups. That is fair only if both got the same kind of work.",
    pairedBy === "prompt" && "Tasks are not named, so runs are paired by their first prompt.",
    pairedBy === "id" && "Tasks are not named, so runs are paired by their id or file name.",
    pairedBy !== null && unpaired[0] + unpaired[1] > 0 && `Left out, with no partner: ${both(unpaired)}.`,
    unknown[0] + unknown[1] > 0 && `Left out of the pass rate, with no outcome: ${both(unknown)}.`,
    pairs.some(({ first, second }) => first.length + second.length > 2) &&
      "Each task counts once, by the mean of its retries.",
  ].filter((text) => typeof text === "string");
}

/** "passed", "failed", or "67% of 3 passed" for retries. */
export function describeShare(share: number | undefined, runs: number, decidedBy: RunComparison["decidedBy"]): string {
  const [good, bad] = decidedBy === "passRate" ? ["passed", "failed"] : ["clean", "violation"];
  if (share === undefined) return "unknown";
  return runs > 1 ? `${percent(share)} of ${runs} ${good}` : share === 1 ? good : bad;
}
