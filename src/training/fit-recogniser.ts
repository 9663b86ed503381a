import type { Hawkes } from "../health/hawkes.ts";
import { type Example, fitRegression } from "../health/regression.ts";
import { SignalSensor } from "../health/sensor.ts";
import { type ComplaintWeights, type Features, readAnswer, readPrompt, trait } from "../signals/talk/complaint.ts";
import { type TrainingRun, taskOf, tracksOf } from "./runs.ts";
import { COMPLAINTS } from "./sentences/complaints.ts";
import { FOREIGN_COMPLAINTS, FOREIGN_PROMPTS } from "./sentences/other-languages.ts";
import { OTHER_PROMPTS } from "./sentences/other-prompts.ts";

/** A labelled prompt, with the agent's answer if it gave one. */
export interface LabelledPrompt {
  task: string;
  prompt: Features;
  answer?: Features;
  complaint: boolean;
  weight: number;
}

/** Complaints that were part of rework are the ones to find; the others are mostly corrections of taste. */
const WEIGHT = { rework: 2, other: 0.3, written: 0.7 };
/** A prompt is also shown with no answer, as a hook sees it, and with no phrases, as in a language not met before. */
const SHOWN = { whole: 0.6, unanswered: 0.25, foreign: 0.15 };
/** A phrase counts for less than a trait, which holds its weight down more firmly. */
const PHRASE_VALUE = 0.3;
const RIDGE = 1.2;
/** A phrase must occur in this many tasks, so that no project's own names and terms are learned. */
export const LEAST_TASKS = 3;
/** The written prompts hold no such terms, so a phrase that this many of them have is learned too. */
const LEAST_WRITTEN = 2;
const WRITTEN = "";
/** A feature's own odds are drawn towards the overall ones as if by this many more prompts. */
const ODDS_PRIOR = 4;
/** The scale of a feature that says nothing by itself. */
const LEAST_SCALE = 0.3;
const MOST_FEATURES = 2000;
const UPDATES = 120;
const PERSON = trait("person");
const UNTRAINED: ComplaintWeights = { features: [], weights: [] };

export function labelledPrompts(run: TrainingRun, hawkes: Hawkes): LabelledPrompt[] {
  const { pushback, episodes = [] } = run;
  if (!pushback) return [];
  const found: LabelledPrompt[] = [];
  const sensor = new SignalSensor(hawkes, { recogniser: UNTRAINED, tone: UNTRAINED });
  let [prompts, steps] = [0, 0];
  sensor.turns.onFeatures = (features, part) => {
    if (part === "answer") found.at(-1)!.answer = features;
    else {
      const complaint = pushback.includes(prompts);
      const inRework = episodes.some(({ kind, from, to }) => kind === "rework" && from - 1 <= steps && steps <= to);
      const weight = !complaint ? 1 : inRework ? WEIGHT.rework : WEIGHT.other;
      found.push({ task: taskOf(run), prompt: features, complaint, weight });
    }
  };
  for (const entry of tracksOf(run)[0]!) {
    if (entry.type === "prompt") prompts++;
    if (entry.type === "step") {
      steps = entry.step.number;
      sensor.turns.step(entry.step);
    } else if (entry.type !== "reply") sensor.notice(entry, steps);
  }
  return found.filter(({ prompt }) => prompt.traits.includes(PERSON));
}

/**
 * Prompts written by a model for this project, which widen the recogniser beyond the few people whose sessions are
 * labelled. A line is `prompt >> how an agent might begin to answer`, and ⏎ is a line break.
 */
function writtenPrompts(): LabelledPrompt[] {
  const quiet = { first: false, interrupted: false, refused: false, asked: false, shipped: false };
  return [OTHER_PROMPTS + FOREIGN_PROMPTS, COMPLAINTS + FOREIGN_COMPLAINTS].flatMap((list, complaint) =>
    list
      .trim()
      .split("\n")
      .map((line, at) => {
        const [prompt, answer] = line.replaceAll("⏎", "\n").split(" >> ") as [string, string];
        return {
          task: WRITTEN,
          prompt: readPrompt(prompt, { ...quiet, worked: true, called: true, edited: at % 3 > 0 }),
          answer: readAnswer(answer),
          complaint: complaint === 1,
          weight: WEIGHT.written * (complaint ? WEIGHT.rework : 1),
        };
      }),
  );
}

interface Column {
  at: number;
  value: number;
}

/**
 * The features to learn. Each is scaled by how much it says by itself, so that the ridge holds a telling word down less
 * than an idle one (Wang and Manning 2012).
 */
function columnsOf(prompts: readonly LabelledPrompt[]): Map<number, Column> {
  const met = new Map<number, { isPhrase: boolean; tasks: Set<string>; written: number; mass: [number, number] }>();
  const mass: [number, number] = [0, 0];
  for (const { task, prompt, answer, complaint, weight } of prompts) {
    mass[+complaint]! += weight;
    for (const { traits, phrases } of answer ? [prompt, answer] : [prompt]) {
      for (const [at, feature] of [...traits, ...phrases].entries()) {
        if (!met.has(feature))
          met.set(feature, { isPhrase: at >= traits.length, tasks: new Set(), written: 0, mass: [0, 0] });
        const seen = met.get(feature)!;
        seen.tasks.add(task);
        seen.written += +(task === WRITTEN);
        seen.mass[+complaint]! += weight;
      }
    }
  }
  const prior = ODDS_PRIOR / (mass[0] + mass[1]);
  const columns = new Map<number, Column>();
  for (const [feature, { isPhrase, tasks, written, mass: own }] of met) {
    if (isPhrase && tasks.size < LEAST_TASKS && written < LEAST_WRITTEN) continue;
    const says = Math.abs(Math.log((own[1] / mass[1] + prior) / (own[0] / mass[0] + prior)));
    columns.set(feature, { at: columns.size, value: (isPhrase ? PHRASE_VALUE : 1) * (LEAST_SCALE + says) });
  }
  return columns;
}

/** The `most` largest weights, in hundredths and in the order of their features. */
export function strongest(fitted: { feature: number; weight: number }[], most: number): ComplaintWeights {
  const kept = fitted
    .map(({ feature, weight }) => ({ feature, weight: Math.round(100 * weight) }))
    .filter(({ weight }) => weight !== 0)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
    .slice(0, most)
    .sort((a, b) => a.feature - b.feature);
  return { features: kept.map(({ feature }) => feature), weights: kept.map(({ weight }) => weight) };
}

/** Learns from labelled prompts and from the written ones. */
export function fitRecogniser(labelled: readonly LabelledPrompt[]): ComplaintWeights {
  const prompts = [...labelled, ...writtenPrompts()];
  const columns = columnsOf(prompts);
  const examples: Example[] = [];
  for (const { prompt, answer, complaint, weight } of prompts) {
    const show = (parts: Features[], withPhrases: boolean, share: number): void => {
      const cells = parts
        .flatMap(({ traits, phrases }) => (withPhrases ? [...traits, ...phrases] : traits))
        .flatMap((feature) => columns.get(feature) ?? []);
      const [inputs, values] = [Int32Array.from(cells, ({ at }) => at), Float64Array.from(cells, ({ value }) => value)];
      examples.push({ inputs, values, target: complaint, weight: weight * share });
    };
    const both = answer ? [prompt, answer] : [prompt];
    show(both, true, SHOWN.whole);
    show([prompt], true, SHOWN.unanswered);
    show(both, false, SHOWN.foreign);
  }
  const theta = fitRegression(examples, { signs: new Int8Array(columns.size), ridge: RIDGE, updates: UPDATES });
  // Every prompt of a person's has this trait, so it can carry the bias.
  const weightOf = (feature: number, { at, value }: Column): number =>
    value * theta[at]! + (feature === PERSON ? theta[columns.size]! : 0);
  return strongest(
    Array.from(columns, ([feature, column]) => ({ feature, weight: weightOf(feature, column) })),
    MOST_FEATURES,
  );
}
