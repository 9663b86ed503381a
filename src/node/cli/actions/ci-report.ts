/** `--report FILE`: a verdict as Markdown or JUnit. It leaves the machine, so it is masked and quotes no trace. */
import { writeFileSync } from "node:fs";
import { Masker } from "../../../masking/masker.ts";
import { InputError } from "../../../trace/input-error.ts";
import { markdownTable, plain } from "../../../trace/markdown.ts";
import { requireWritable } from "../output-file.ts";

export interface CiReport {
  title: string;
  verdict: string;
  failed: boolean;
  remarks: string[];
  /** The first row of each is its header. */
  tables: { title: string; rows: string[][] }[];
  /** For JUnit: each run or task, with what is wrong with it. */
  cases: { name: string; fault: string | undefined }[];
}

/** GitHub refuses a job summary above 1 MiB. */
const MOST_ROWS = 200;
const TRACE_OR_TABLE = /\.(?:jsonl?|traj|eval|[ct]sv|gz|zst|zip|ya?ml)$/i;

export function checkReportFile(path: string): void {
  if (TRACE_OR_TABLE.test(path))
    throw new InputError(`--report writes Markdown or JUnit. Name a .md or .xml file, not ${path}.`);
  requireWritable(path);
}

function markdown({ title, verdict, remarks, tables }: CiReport): string {
  const blocks = tables.flatMap(({ title, rows: [header, ...rows] }) =>
    rows.length === 0
      ? []
      : [
          `### ${title}`,
          markdownTable([header!, ...rows.slice(0, MOST_ROWS)].map((row) => row.map(plain))),
          ...(rows.length > MOST_ROWS ? [`And ${rows.length - MOST_ROWS} more, which \`--json\` lists.`] : []),
        ],
  );
  return `${[`## ${title}`, `**${plain(verdict)}**`, ...remarks.map(plain), ...blocks].join("\n\n")}\n`;
}

/** XML cannot hold control characters or half a surrogate pair, even as references. */
function xml(text: string): string {
  return text
    .replace(/[^\P{Cc}\n\t]|[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD")
    .replace(/[&<>"\n\t]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** A case fails only where the verdict does, or a CI system would fail a build that the gate accepted. */
function junit({ title, verdict, failed, remarks, cases }: CiReport): string {
  const all = [{ name: "verdict", fault: [verdict, ...remarks].join("\n") }, ...cases];
  const lines = all.map(({ name, fault }) => {
    const start = `    <testcase classname="${xml(title)}" name="${xml(name)}"`;
    if (fault === undefined) return `${start}/>`;
    const [tag, message] = failed ? ["failure", ` message="${xml(fault.split("\n")[0]!)}"`] : ["system-out", ""];
    return `${start}><${tag}${message}>${xml(fault)}</${tag}></testcase>`;
  });
  const counts = `tests="${all.length}" failures="${failed ? all.filter(({ fault }) => fault !== undefined).length : 0}" errors="0"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${counts}>`,
    `  <testsuite name="${xml(title)}" ${counts}>`,
    ...lines,
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

export function writeReport(path: string, report: CiReport): void {
  const masked = new Masker().deep(report);
  writeFileSync(path, /\.xml$/i.test(path) ? junit(masked) : markdown(masked));
}
