import { verdictOf } from "../../src/session/verdict.ts";
import { titleOf } from "../session/state.ts";
import { formatCompact, formatCount, formatDollars, formatDuration } from "../ui/index.ts";
import { outcomeOf, type Run } from "./facets.ts";

/** A column of the table and of its CSV file. */
export interface Column {
  name: string;
  value(run: Run): string | number | undefined;
  /** Set on the columns of numbers. */
  format?: (value: number | undefined) => string;
  /** Said after the name in a CSV file, where numbers are bare. */
  unit?: string;
  /** In pixels. Without one, it shares the room that is left. */
  width?: number;
}

const seconds = ({ startedAt, updatedAt }: Run): number | undefined =>
  startedAt === undefined || updatedAt === undefined ? undefined : (updatedAt - startedAt) / 1000;

/** The prompts of a benchmark all begin alike, so a run goes by its task where it has one. */
export const nameOf = (run: Run): string => run.task ?? titleOf(run);

export const COLUMNS: readonly Column[] = [
  { name: "Run", value: nameOf },
  { name: "Outcome", value: outcomeOf, width: 76 },
  { name: "Verdict", value: (run) => verdictOf(run).word, width: 120 },
  { name: "Result", value: (run) => run.result, width: 126 },
  { name: "Model", value: (run) => run.model, width: 104 },
  { name: "Version", value: (run) => run.agentVersion, width: 72 },
  { name: "Steps", value: (run) => run.steps, format: formatCount, width: 60 },
  { name: "Incidents", value: (run) => run.incidents.length, format: formatCount, width: 74 },
  { name: "Risk", value: (run) => Math.round(100 * run.risk), format: formatCount, unit: "rank of 100", width: 48 },
  { name: "Tokens", value: (run) => run.tokens?.total, format: formatCompact, width: 68 },
  { name: "Cost", value: (run) => run.cost, format: formatDollars, unit: "USD", width: 62 },
  { name: "Time", value: seconds, format: (value) => formatDuration(value && 1000 * value), unit: "s", width: 88 },
];

const NARROWEST_NAME = 124;
const FIRST_TO_GO = ["Time", "Tokens", "Risk", "Version", "Model", "Cost", "Incidents", "Outcome", "Verdict", "Steps"];

/** As many of these columns as fit in `room` pixels. */
export function fitting(columns: readonly Column[], room: number): readonly Column[] {
  let kept = columns;
  for (const next of FIRST_TO_GO) {
    if (kept.reduce((total, { width = NARROWEST_NAME }) => total + width, 0) <= room) break;
    kept = kept.filter(({ name }) => name !== next);
  }
  return kept;
}

export interface Sorting {
  column: Column | undefined;
  descending: boolean;
}

/** The address spells a sorting as "steps", or "-steps" for the largest first. */
export function sortingIn(field = ""): Sorting {
  const name = field.replace(/^-/, "");
  return { column: COLUMNS.find((column) => column.name.toLowerCase() === name), descending: name !== field };
}

const collator = new Intl.Collator("en", { numeric: true });

/** Unknown values go last, whichever the direction. */
export function sorted(runs: readonly Run[], { column, descending }: Sorting): readonly Run[] {
  if (!column) return runs;
  const keyed = runs.map((run) => ({ run, value: column.value(run) }));
  keyed.sort(({ value: a }, { value: b }) => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    const order = typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b));
    return descending ? -order : order;
  });
  return keyed.map(({ run }) => run);
}
