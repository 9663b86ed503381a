/** `train --label`: asks first, then has the user's model label the runs that have no labels. */

import { existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline/promises";
import { type Run, readRuns } from "../../../facts/runs.ts";
import { destinationOf } from "../../../judge/prompt.ts";
import { Masker } from "../../../masking/masker.ts";
import { type ChatModel, ModelError } from "../../../review/model.ts";
import { findFamilies } from "../../../session/family.ts";
import { groupBy } from "../../../trace/group-by.ts";
import { InputError } from "../../../trace/input-error.ts";
import { plural } from "../../../trace/plural.ts";
import type { Source } from "../../../trace/source.ts";
import { callsFor, labelRun } from "../../../training/model-labels.ts";
import { stepCount } from "../../../training/runs.ts";
import { appendLines } from "../../store/files.ts";
import { printable } from "../terminal.ts";
import type { SourcedRun } from "./training-runs.ts";

/** After this many runs in a row have failed, the model is taken to be down or unfit. */
const FAILURES_TO_STOP = 3;

const say = (line: string): void => console.error(printable(line));

async function agrees(): Promise<boolean> {
  if (!process.stdin.isTTY) throw new InputError("Nothing was sent. To send it, run this again with --yes.");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question("Send them? [y/N] ").catch(() => "no");
  terminal.close();
  return /^y(?:es)?$/i.test(answer.trim());
}

/** One file may show a secret that another of the same session uses, so the masker learns them all first. */
async function readFamily(files: readonly Source[]): Promise<{ masker: Masker; runs: [Source, Run][] }> {
  const masker = new Masker();
  const runs: [Source, Run][] = [];
  for (const source of files) {
    for (const run of await readRuns(source)) {
      runs.push([source, run]);
      for (const entry of run.entries) {
        if (entry.type === "step") masker.learnStep(entry.step);
        else masker.learn(entry);
      }
    }
  }
  return { masker, runs };
}

/** Labels `runs` in place, and appends a line for each to `file` at once. Gives false if it did not get to the end. */
export async function labelRuns(runs: SourcedRun[], model: ChatModel, file: string, yes: boolean): Promise<boolean> {
  const nameOf = (source: Source, { id }: Run): string => `${source.name}#${id}`;
  const unlabelled = runs.filter((run) => !run.episodes && stepCount(run) > 0);
  const wanted = new Map(unlabelled.map((run) => [nameOf(run.source, run), run]));
  if (wanted.size === 0) return true;
  if (runs.some(({ source }) => source.piped)) throw new InputError("--label reads each run twice. Give it files.");
  if (existsSync(file) && readFileSync(file).includes(0)) {
    throw new InputError(`${file} is UTF-16, and the new lines would be UTF-8. Save it as UTF-8.`);
  }
  const calls = unlabelled.reduce((total, run) => total + callsFor(stepCount(run)), 0);
  say(
    `This sends ${plural(wanted.size, "run")} to ${destinationOf(model)}, in ${plural(calls, "call")}: their prompts, ` +
      `replies, tool calls and outputs, clipped and with likely secrets masked. The labels go to ${file}.`,
  );
  if (!yes && !(await agrees())) {
    say("Nothing was sent.");
    return false;
  }

  const namesakes = groupBy(runs, ({ id }) => id);
  const needed = new Set(unlabelled.map(({ source }) => source.name));
  const said = new Set<string>();
  let [done, failures] = [0, 0];
  for (const family of await findFamilies([...new Set(runs.map(({ source }) => source))])) {
    if (!family.some(({ name }) => needed.has(name))) continue;
    // Steps must be numbered as `train` numbers them, which is with a fork's copied history.
    const { masker, runs: whole } = await readFamily(family.map((source) => ({ ...source, inherited: undefined })));
    for (const [source, run] of whole) {
      const held = wanted.get(nameOf(source, run));
      if (!held) continue;
      try {
        const labels = await labelRun(run, model, masker);
        const session = namesakes.get(run.id)!.length > 1 ? nameOf(source, run) : run.id;
        appendLines(file, [{ session, ...labels, labelledBy: "model", model: model.name }]);
        Object.assign(held, labels, { modelLabelled: true });
        failures = 0;
        say(`Model-labelled ${++done} of ${wanted.size}: ${session}, ${plural(labels.episodes.length, "episode")}`);
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        if (!said.has(error.code)) say(`The model gave no labels for ${run.id}: ${error.message}.`);
        said.add(error.code);
        if (++failures < FAILURES_TO_STOP) continue;
        say(`Stopped after ${failures} failures in a row. The same command goes on from here.`);
        return false;
      }
    }
  }
  if (done < wanted.size) say(`${plural(wanted.size - done, "run")} got no labels. The same command tries them again.`);
  return done > 0;
}
