/** Tables that say how each run ended, for the gate, the comparison and training. */
import Papa from "papaparse";
import { clip } from "../trace/clip.ts";
import { withoutColour } from "../trace/errors.ts";
import { InputError } from "../trace/input-error.ts";
import { passedIn } from "../trace/outcome.ts";
import type { OutcomeRow, OutcomeTable } from "./outcomes.ts";

/** Each column's headings, without case, spaces or punctuation. The first that a table has is used. */
const HEADINGS = {
  session: ["session", "sessionid", "run", "runid", "file", "trace", "id"],
  outcome: ["outcome", "passed", "resolved", "reward", "result"],
  task: ["task", "taskid", "taskname", "instanceid"],
  set: ["set"],
  version: ["version", "agentversion"],
};
type ColumnName = keyof typeof HEADINGS;
type Places = Record<ColumnName, number>;

const DELIMITERS = ["\t", ",", ";", "|"];
/** A spreadsheet can have a title and notes above its header. */
const LINES_ABOVE_HEADER = 20;
/** What spreadsheets and data frames write in a cell that has no value. */
const BLANK = /^(?:|[-–—?]|#?n\/?a|nan|null|none|unknown)$/i;
/** A data frame writes 12 as 12.0 once its column has a gap. */
const WHOLE_NUMBER = /^(\d+)\.0$/;
const QUOTED_LENGTH = 60;

function placesIn(cells: readonly string[]): Places | undefined {
  const headings = cells.map((cell) => cell.toLowerCase().replace(/[^a-z]/g, ""));
  const entries = Object.entries(HEADINGS).map(([column, names]) => [
    column,
    headings.indexOf(names.find((name) => headings.includes(name))!),
  ]);
  const { session, ...others } = Object.fromEntries(entries) as Places;
  return session >= 0 && Object.values(others).some((at) => at >= 0) ? { session, ...others } : undefined;
}

/** A reward can have a decimal comma, an exponent or a percent sign. */
function outcomeIn(cell: string): boolean | undefined {
  const text = cell.normalize("NFKC").replace(/\.$/, "");
  const reward = Number(text.replace(",", ".").replace(/\s*%$/, "e-2"));
  return passedIn(text === "" || Number.isNaN(reward) ? text : reward);
}

/** The delimiter is the one under which a header appears. */
function headerOf(text: string, name: string): { delimiter: string; row: number; places: Places } {
  for (const delimiter of DELIMITERS) {
    const headers = Papa.parse<string[]>(text, { delimiter, preview: LINES_ABOVE_HEADER }).data.map(placesIn);
    const row = headers.findIndex(Boolean);
    if (row >= 0) return { delimiter, row, places: headers[row]! };
  }
  throw new InputError(
    `${name}: the first line must name the columns: session, and any of outcome, task, set and version. Save it as CSV or TSV.`,
  );
}

/**
 * Reads a CSV or TSV file with a `session` column and any of `outcome`, `task`, `set` and `version`.
 *
 * @example readOutcomeTable("session,outcome\nrun-1,pass", "outcomes.csv").rows.get("run-1").passed // true
 */
export function readOutcomeTable(given: string, name: string): OutcomeTable {
  // Papa Parse takes one kind of line end for a whole file, and a file that was added to can have two.
  const text = withoutColour(given.normalize().replace(/\r\n?/g, "\n")).replaceAll("\0", "");
  const { delimiter, row: headerRow, places } = headerOf(text, name);
  const { data, errors } = Papa.parse<string[]>(text, { delimiter });
  const faulty = errors[0]?.row;
  const rows = new Map<string, OutcomeRow>();
  let nextLine = 1;
  for (const [at, cells] of data.entries()) {
    const where = `${name}, line ${nextLine}`;
    nextLine += cells.join("").split("\n").length;
    if (at === faulty) throw new InputError(`${where}: a quotation mark is not closed. Double any inside a cell.`);
    if (at <= headerRow || cells.every((cell) => cell.trim() === "")) continue;
    const cell = (column: ColumnName): string => (cells[places[column]] ?? "").trim().replace(/^"(.*)"$/, "$1");
    const value = (column: ColumnName): string | undefined => (BLANK.test(cell(column)) ? undefined : cell(column));
    const [session, outcome] = [cell("session").replaceAll("\\", "/").replace(WHOLE_NUMBER, "$1"), value("outcome")];
    // Tables that were joined repeat their header.
    if (session === data[headerRow]![places.session]!.trim() && placesIn(cells)) continue;
    if (!session) throw new InputError(`${where}: the session is missing.`);
    if (cells.slice(data[headerRow]!.length).some((extra) => extra.trim() !== "")) {
      throw new InputError(
        `${where}: there are more cells than columns. Put a cell that holds "${delimiter}" in quotes.`,
      );
    }
    const known = rows.get(session);
    const stated = outcome === undefined ? undefined : outcomeIn(outcome);
    if (outcome !== undefined && stated === undefined) {
      throw new InputError(
        `${where}: the outcome is "${clip(outcome, QUOTED_LENGTH)}". Write pass or fail, or leave it empty.`,
      );
    }
    if (stated !== undefined && known?.passed === !stated) {
      throw new InputError(`${where}: ${session} has both passed and failed. Keep one, or name each run by its path.`);
    }
    rows.set(session, {
      passed: stated ?? known?.passed,
      task: value("task")?.replace(WHOLE_NUMBER, "$1") ?? known?.task,
      set: value("set") ?? known?.set,
      agentVersion: value("version") ?? known?.agentVersion,
    });
  }
  if (rows.size === 0) throw new InputError(`${name} has no rows below its header.`);
  return { name, rows };
}
