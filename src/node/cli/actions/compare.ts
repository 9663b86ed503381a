import { compareRuns, shiftOf, type TaskPair } from "../../../runs/compare.ts";
import {
  batchRemarks,
  changeRows,
  comparisonRemarks,
  describeShare,
  explainComparison,
  explainSettings,
  unusualSettings,
} from "../../../runs/wording.ts";
import { readBatch, requireMatches } from "../batch.ts";
import { EXIT } from "../exit.ts";
import { type SettingsFlags, settingsFrom } from "../settings-flags.ts";
import { columns, paragraphs, printable } from "../terminal.ts";

export interface CompareFlags extends SettingsFlags {
  outcomes?: string;
  report?: string;
  json?: boolean;
}

const TASKS_LISTED = 20;

function described({ task, first, second, shares }: TaskPair): object {
  const side = (runs: TaskPair["first"], share: number | undefined): object => ({
    share,
    runs: runs.map(({ id, file }) => ({ id, file })),
  });
  return { task, first: side(first, shares[0]), second: side(second, shares[1]) };
}

export async function compare(firstPath: string, secondPath: string, flags: CompareFlags): Promise<void> {
  const reports = flags.report === undefined ? undefined : await import("./ci-report.ts");
  reports?.checkReportFile(flags.report!);
  const settings = await settingsFrom(flags);
  const first = await readBatch([firstPath], flags.outcomes, settings);
  const second = await readBatch([secondPath], flags.outcomes, settings);
  requireMatches(first, second);
  const comparison = compareRuns(first.runs, second.runs);
  const { verdict, tooFew, pairs, decidedBy } = comparison;
  process.exitCode = verdict === "worse" ? EXIT.checkFailed : tooFew ? EXIT.undecided : EXIT.fine;

  const unusual = unusualSettings(settings, [], flags.model);
  const regressed = pairs.filter((pair) => shiftOf(pair) < 0);
  const sharesOf = (pair: TaskPair): string[] =>
    [pair.first, pair.second].map((runs, side) => describeShare(pair.shares[side], runs.length, decidedBy));
  const heading = explainComparison(comparison);
  const changes = [
    ["", "First", "Second", "Change", "95% interval"],
    ...changeRows(comparison).map(({ name, cells }) => [name, ...cells]),
  ];
  const tasks = [["Task", "First", "Second"], ...regressed.map((pair) => [pair.task, ...sharesOf(pair)])];
  const remarks = [
    ...explainSettings(unusual),
    ...comparisonRemarks(comparison),
    ...[`First: ${firstPath}.`, `Second: ${secondPath}.`].map((name, side) =>
      [name, ...batchRemarks(side === 0 ? first : second)].join(" "),
    ),
  ];

  reports?.writeReport(flags.report!, {
    title: "Driftwatch comparison",
    verdict: heading,
    failed: process.exitCode !== EXIT.fine,
    remarks,
    tables: [
      { title: "Changes", rows: changes },
      { title: "Tasks that regressed", rows: tasks },
    ],
    cases: pairs.map((pair) => ({
      name: pair.task,
      fault: shiftOf(pair) < 0 ? sharesOf(pair).join(", then ") : undefined,
    })),
  });
  if (flags.json) {
    const lists = {
      regressed: regressed.map(described),
      improved: pairs.filter((pair) => shiftOf(pair) > 0).map(described),
    };
    console.log(
      JSON.stringify({
        version: 1,
        ...comparison,
        pairs: pairs.length,
        summary: heading,
        settings: { unusual },
        ...lists,
      }),
    );
    return;
  }
  const more = regressed.length > TASKS_LISTED ? ["  … (--json lists them all)"] : [];
  const listed = [`Regressed: ${regressed.length}`, ...columns(tasks.slice(0, TASKS_LISTED + 1)), ...more];
  console.log(
    printable(paragraphs([heading], changes.length > 1 && columns(changes), regressed.length > 0 && listed, remarks)),
  );
}
