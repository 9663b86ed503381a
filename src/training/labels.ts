import * as z from "zod";
import type { Run } from "../facts/runs.ts";
import { KINDS } from "../health/scorer.ts";
import { episodesBy, type RunLabel } from "../runs/labels.ts";
import { readOutcomeTable } from "../runs/outcome-table.ts";
import { namesOf, type OutcomeTable } from "../runs/outcomes.ts";
import { InputError } from "../trace/input-error.ts";
import { tryParse } from "../trace/json.ts";
import type { Labels } from "./runs.ts";

/** Labels by session id. */
export type LabelSheet = Map<string, Labels>;

/** Files with these names hold labels, not traces. */
export const LABEL_FILES = {
  outcomes: /(?:^|\/)(?:outcomes|sessions)\.[tc]sv$/i,
  episodes: /(?:^|\/)episodes\.jsonl$/i,
};

/** Lines that hold something, each with where it is. */
function linesOf(text: string, fileName: string): { line: string; where: string }[] {
  return text
    .replace(/^\uFEFF/, "")
    .split(/\r\n?|\n/)
    .map((line, at) => ({ line, where: `${fileName}, line ${at + 1}` }))
    .filter(({ line }) => line.trim() !== "");
}

export function addOutcomes({ name, rows }: OutcomeTable, sheet: LabelSheet): LabelSheet {
  // A table of sets alone lists projects, and one person's habits run through a project.
  const setsAlone = [...rows.values()].every(({ task, passed }) => task === undefined && passed === undefined);
  for (const [session, row] of rows) {
    const known = sheet.get(session);
    const passed = row.passed ?? known?.passed;
    if (passed !== undefined && known?.passed === !passed) {
      throw new InputError(`${name}: ${session} has the other outcome in an earlier table. Keep one.`);
    }
    const task = (setsAlone ? row.set : row.task) ?? known?.task;
    sheet.set(session, { ...known, passed, task, set: row.set ?? known?.set });
  }
  return sheet;
}

/** Adds a table with a `session` column and any of `outcome`, `task` and `set`. */
export function readOutcomes(text: string, fileName: string, sheet: LabelSheet = new Map()): LabelSheet {
  return addOutcomes(readOutcomeTable(text, fileName), sheet);
}

/** Finds each run's labels, by its id or its file. A file of episodes overrides marks, unless a model wrote it. */
export class Labeller {
  /** How many runs took their episodes from marks. */
  marked = 0;
  /** The names in the sheet that no run has had. */
  readonly unmatched: Set<string>;
  readonly #sheet: LabelSheet;
  readonly #episodesOf: ReturnType<typeof episodesBy>;

  constructor(sheet: LabelSheet, marks: Iterable<RunLabel>) {
    this.#sheet = sheet;
    this.#episodesOf = episodesBy(marks);
    this.unmatched = new Set(sheet.keys());
  }

  labelsOf(run: Run, file: string): Labels {
    const names = namesOf({ id: run.id, file }).filter((name) => this.#sheet.has(name));
    for (const name of names) this.unmatched.delete(name);
    const labels: Labels = Object.assign({}, ...names.reverse().map((name) => this.#sheet.get(name)));
    const episodes = labels.episodes && !labels.modelLabelled ? undefined : this.#episodesOf(run);
    if (episodes) this.marked += 1;
    return episodes ? { ...labels, episodes, modelLabelled: undefined } : labels;
  }
}

const step = z.int().positive();
const EPISODE = z
  .object({
    kind: z.enum([...KINDS, "harm"]),
    from: step,
    evident: step.optional(),
    to: step,
    severity: z.enum(["clear", "mild"]).default("clear"),
  })
  .transform((episode) => ({ ...episode, evident: episode.evident ?? episode.from }))
  .refine(({ from, evident, to }) => from <= evident && from <= to, "expected `from` to be the earliest step");
const LINE = z.object({
  session: z.string().normalize(),
  episodes: z.array(EPISODE),
  pushback: z.array(step).optional(),
  labelledBy: z.unknown().optional(),
});

/** Adds lines of `{"session": …, "episodes": [{"kind", "from", "evident", "to", "severity"}], "pushback": […]}`. */
export function readEpisodes(text: string, fileName: string, sheet: LabelSheet = new Map()): LabelSheet {
  const lines = linesOf(text, fileName);
  if (lines.length === 0) throw new InputError(`${fileName} is empty. Write a line for each run that was read.`);
  for (const { line, where } of lines) {
    const json = tryParse(line);
    if (json === undefined) throw new InputError(`${where}: this is not JSON. Write one object a line, in UTF-8.`);
    const { data, error } = LINE.safeParse(json);
    if (!data)
      throw new InputError(
        [where, error.issues[0]!.path.join("."), error.issues[0]!.message].filter(Boolean).join(": "),
      );
    const known = sheet.get(data.session);
    if (known?.episodes && JSON.stringify(known.episodes) !== JSON.stringify(data.episodes)) {
      throw new InputError(`${where}: ${data.session} already has other episodes. Put all of a session's on one line.`);
    }
    sheet.set(data.session, {
      ...known,
      episodes: data.episodes,
      pushback: data.pushback,
      modelLabelled: data.labelledBy === "model" || undefined,
    });
  }
  return sheet;
}
