import { openingLines, stageLines } from "../trace/formats/review-result.ts";
import { asList, asNumber, asObject, asString, asText, type Json } from "../trace/json.ts";
import { asShare, toCritique, toIssue } from "./critique.ts";
import { LEVELS, type Level, ROUTES } from "./router.ts";
import type { ReviewRun, Stage, StageDetails } from "./run.ts";

/** A run is stored as an ordinary trace.jsonl: these lines, then `stageLines` for each stage. */
export function headerLines({ stages, ...run }: ReviewRun): Json[] {
  const title = run.scripted ? `Scripted: ${run.task.text.slice(0, 200)}` : undefined;
  return [
    { type: "session", version: 1, session: run.id, model: run.model, title },
    ...openingLines({ id: run.id, text: run.task.text, time: run.started, data: { version: 1, ...run } }),
  ];
}

export function traceOf(run: ReviewRun): string {
  const lines = [...headerLines(run), ...run.stages.flatMap((stage) => stageLines(run.id, stage))];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

/** A trace can come from anywhere, so each field is read as its type or given a harmless default. */
const DETAILS: { [Kind in keyof StageDetails]: (fields: Json) => StageDetails[Kind] } = {
  route: (fields) => ({
    route: ROUTES.find((route) => route === fields.route) ?? "human_only",
    reasoning: asText(fields.reasoning),
    fallback: fields.fallback === true,
    risk_score: asNumber(fields.risk_score),
    risk_category: asString(fields.risk_category),
    floor: asString(fields.floor),
  }),
  draft: (fields) => ({
    attempt: asNumber(fields.attempt) ?? 0,
    output: asText(fields.output),
    approach: asString(fields.approach),
  }),
  review: (fields) => toCritique(fields, asString(fields.reviewer) ?? "quality"),
  reroute: (fields) => ({ issues: asList(fields.issues).map(toIssue) }),
  escalate: (fields) => ({
    reason: asText(fields.reason),
    confidence: asShare(fields.confidence) ?? 0,
    retries_used: asNumber(fields.retries_used) ?? 0,
  }),
  human: (fields) => ({ note: asText(fields.note) }),
  human_confirm: (fields) => ({ note: asText(fields.note), confidence: asShare(fields.confidence) ?? 0 }),
  complete: (fields) => ({ confidence: asShare(fields.confidence) ?? 0 }),
  decision: (fields) => ({ approved: fields.approved === true, by: asText(fields.by), note: asText(fields.note) }),
};

/** The stages among the lines of a trace. */
export function stagesIn(lines: readonly unknown[]): Stage[] {
  return lines.flatMap((line) => {
    const { step, title, detail, ts } = asObject(asObject(line).stage);
    if (typeof step !== "string" || !Object.hasOwn(DETAILS, step)) return [];
    const read = DETAILS[step as Stage["step"]];
    return { step, title: asText(title), detail: read(asObject(detail)), ts: asNumber(ts) ?? 0 } as Stage;
  });
}

/** The review run that the lines of a trace hold, if they hold one. */
export function runIn(lines: readonly unknown[]): ReviewRun | undefined {
  const run = lines.map((line) => asObject(asObject(line).run)).find((fields) => fields.version === 1);
  if (!run) return undefined;
  const task = asObject(run.task);
  const level = (value: unknown): Level => LEVELS.find((known) => known === value) ?? "unknown";
  return {
    id: asText(run.id),
    task: {
      text: asText(task.text),
      risk: level(task.risk),
      reversibility: level(task.reversibility),
      exposure: level(task.exposure),
    },
    model: asText(run.model),
    scripted: run.scripted === true,
    started: asNumber(run.started) ?? 0,
    stages: stagesIn(lines),
  };
}
